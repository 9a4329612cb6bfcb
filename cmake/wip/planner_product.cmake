foreach(source IN ITEMS configurations crowding execution network pilot proposal shape sources speeds
                        split_plan squad steering tuned_results venue)
  target_sources(portune_orchestrator PRIVATE ${PROJECT_SOURCE_DIR}/orchestrator/split/${source}.cpp)
endforeach()
foreach(source IN ITEMS balance run split_arguments split_json split_text)
  target_sources(portune PRIVATE ${PROJECT_SOURCE_DIR}/cli/${source}.cpp)
endforeach()

if(PORTUNE_BENCHMARKS)
  add_executable(split_quality ${PROJECT_SOURCE_DIR}/benchmarks/split/oracle.cpp
                               ${PROJECT_SOURCE_DIR}/benchmarks/split/split_quality.cpp)
  target_link_libraries(split_quality PRIVATE portune_orchestrator)
  set_target_properties(split_quality PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
  add_dependencies(split_quality portune-executor)
endif()
