cmake_minimum_required(VERSION 3.25)
project(lookup LANGUAGES C)

set(RESULTS "" CACHE FILEPATH "What `portune tune` made of examples/transpose/transpose.json")
if(NOT EXISTS "${RESULTS}")
  message(FATAL_ERROR "Tune examples/transpose/transpose.json, and name the file: -DRESULTS=RUN.h5")
endif()

find_package(OpenCL REQUIRED)
find_package(portune 0.1 REQUIRED)
find_program(PORTUNE portune REQUIRED)

# An application could as well keep the header among its sources, and need nothing of portune.
add_custom_command(OUTPUT tuned.h DEPENDS "${RESULTS}" VERBATIM
                   COMMAND "${PORTUNE}" export "${RESULTS}" --format header -o tuned.h)

add_executable(by_header transpose.c by_header.c tuned.h)
target_include_directories(by_header PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(by_header PRIVATE OpenCL::OpenCL)

add_executable(by_runtime transpose.c by_runtime.c)
target_link_libraries(by_runtime PRIVATE OpenCL::OpenCL portune::runtime)
