cmake_minimum_required(VERSION 3.25)
project(normalize LANGUAGES CXX)

find_package(portune 0.1 REQUIRED)

portune_add_workload(normalize normalize.cpp normalize.cl)
