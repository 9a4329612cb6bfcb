target_sources(portune_core PRIVATE ${PROJECT_SOURCE_DIR}/core/stored_model.cpp)
target_sources(portune_store PRIVATE ${PROJECT_SOURCE_DIR}/store/model_file.cpp)
foreach(name by_attributes device_transfer feature_map forecast forecaster hedging observation pace
             portability_model ratio_curve ratio_process size_scaling stored_form summaries training_set traits
             validation)
  target_sources(portune_analysis PRIVATE ${PROJECT_SOURCE_DIR}/analysis/prediction/${name}.cpp)
endforeach()
foreach(name predict predict_output predict_sizes train train_output)
  target_sources(portune PRIVATE ${PROJECT_SOURCE_DIR}/cli/${name}.cpp)
endforeach()
if(PORTUNE_BENCHMARKS)
  add_executable(prediction_errors ${PROJECT_SOURCE_DIR}/benchmarks/prediction_errors.cpp)
  target_link_libraries(prediction_errors PRIVATE portune_analysis portune_store)
  set_target_properties(prediction_errors PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")
endif()
