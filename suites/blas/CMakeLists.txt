# A library's place under workloads/ is its name on the command line.
set(destination ${PORTUNE_PRIVATE_DIR}/workloads/blas)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${destination}")

portune_add_workload(gemm
  gemm/feed.cl
  gemm/feed.cu
  gemm/gemm.cpp
  gemm/last_group.cu
  gemm/matrices.cpp
  gemm/opencl_words.cu
  gemm/output.cl
  gemm/packed.cl
  gemm/seats.cl
  gemm/space.cpp
  gemm/store.cl
  gemm/tiled.cl
  gemm/tiling.cl
  gemm/tiling.cpp)
target_link_libraries(gemm PRIVATE portune_suites)
install(TARGETS gemm DESTINATION ${destination})
add_dependencies(portune gemm)
