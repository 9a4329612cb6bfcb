find_package(benchmark REQUIRED)

add_executable(store_benchmark store_benchmark.cpp)
target_link_libraries(store_benchmark PRIVATE
  portune_analysis portune_store benchmark::benchmark_main)

add_executable(space_benchmark space_benchmark.cpp)
target_link_libraries(space_benchmark PRIVATE portune_core benchmark::benchmark)
