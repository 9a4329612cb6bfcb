cmake_minimum_required(VERSION 3.25)
project(heat LANGUAGES C)

find_package(MPI REQUIRED)
find_package(portune 0.1 REQUIRED)

add_executable(heat heat.c)
target_link_libraries(heat PRIVATE MPI::MPI_C portune::runtime)
