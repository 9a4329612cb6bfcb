cmake_minimum_required(VERSION 3.25)
project(portune VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Auto-tuner for OpenCL and CUDA kernels on mixed clusters")

option(PORTUNE_TESTS "Build the tests" OFF)
option(PORTUNE_BENCHMARKS "Build the benchmarks" OFF)
# Their targets have names such as gemm, which an enclosing project may well use itself.
option(PORTUNE_SUITES "Build the built-in workloads" ${PROJECT_IS_TOP_LEVEL})
option(PORTUNE_SPEND_MEMORY "Compile sooner with GCC, in 2 GB or more for each job" OFF)
option(PORTUNE_FUZZ "Build the fuzzers, and everything with sanitizers; needs Clang" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Settings)
include(Dependencies)
include(Targets)
include(Registry)
include(PortuneWorkload)

add_subdirectory(core)
add_subdirectory(devices)
add_subdirectory(worker)
add_subdirectory(store)
add_subdirectory(analysis)
add_subdirectory(orchestrator)
add_subdirectory(runtime)
add_subdirectory(stencil)
add_subdirectory(cli)
if(PORTUNE_SUITES)
  add_subdirectory(suites)
endif()

# These also go into the shared library of runtime/, which exports nothing of theirs.
foreach(library IN ITEMS portune_core portune_store portune_analysis)
  set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${library} PRIVATE -fno-semantic-interposition)
endforeach()

include(Install)
if(PROJECT_IS_TOP_LEVEL)
  include(Package)
endif()

if(PORTUNE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(PORTUNE_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()

if(PORTUNE_FUZZ)
  add_subdirectory(fuzz)
endif()
