foreach(source IN ITEMS costs division estimate omission pace part rebalancer shortlist solver versions)
  target_sources(portune_analysis PRIVATE ${PROJECT_SOURCE_DIR}/analysis/balance/${source}.cpp)
endforeach()
target_sources(portune_store PRIVATE ${PROJECT_SOURCE_DIR}/store/hdf5/error_printer.cpp)

if(PORTUNE_BENCHMARKS)
  add_executable(balance_simulation ${PROJECT_SOURCE_DIR}/benchmarks/balance_simulation.cpp)
  target_link_libraries(balance_simulation PRIVATE portune_analysis)
  set_target_properties(balance_simulation PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")
endif()
