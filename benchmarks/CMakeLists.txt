find_package(benchmark REQUIRED)

add_executable(store_benchmark store_benchmark.cpp)
target_link_libraries(store_benchmark PRIVATE
  portune_analysis portune_store benchmark::benchmark_main)
