set(engine_tests ${PROJECT_SOURCE_DIR}/tests/orchestrator/split_engine)
portune_add_workload(mixer ${engine_tests}/mixer.cpp ${engine_tests}/mixer.cl)
portune_test(split_engine SOURCES ${engine_tests}/split_job_test.cpp LIBRARIES portune_test_split)
add_dependencies(split_engine_test mixer)
