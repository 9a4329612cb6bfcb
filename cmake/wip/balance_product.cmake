foreach(source IN ITEMS costs division estimate link omission pace part rebalancer shortlist solver)
  target_sources(portune_analysis PRIVATE ${PROJECT_SOURCE_DIR}/analysis/balance/${source}.cpp)
endforeach()
