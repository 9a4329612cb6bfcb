foreach(name learners/trend two_stage/assessment two_stage/cases two_stage/data_set
        two_stage/estimator two_stage/feature_selection two_stage/features two_stage/layout
        two_stage/splits two_stage/stages two_stage/vocabulary two_stage/failure_model
        two_stage/forecast two_stage/model two_stage/stored two_stage/variation)
  target_sources(portune_analysis PRIVATE ${PROJECT_SOURCE_DIR}/analysis/${name}.cpp)
endforeach()

target_sources(portune_store PRIVATE ${PROJECT_SOURCE_DIR}/store/import/untimed_csv.cpp)
foreach(name two_stage two_stage_json two_stage_launches two_stage_text)
  target_sources(portune PRIVATE ${PROJECT_SOURCE_DIR}/cli/${name}.cpp)
endforeach()

if(PORTUNE_BENCHMARKS)
  add_executable(two_stage_prediction ${PROJECT_SOURCE_DIR}/benchmarks/two_stage_prediction.cpp)
  target_link_libraries(two_stage_prediction PRIVATE portune_analysis portune_store)
  set_target_properties(two_stage_prediction PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
endif()
