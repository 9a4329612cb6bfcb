target_sources(energy_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/orchestrator/cost_model_use_test.cpp)
target_link_libraries(energy_test PRIVATE portune_store portune_worker)
