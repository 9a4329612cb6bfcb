portune_test(worker SOURCES build_shelf_test.cpp part_buffers_test.cpp rules_test.cpp verifying_test.cpp
             LIBRARIES portune_test_tuning portune_worker)

portune_test(simulation
             SOURCES simulation_test.cpp ../analysis/cost_model_test.cpp ../store/extras_test.cpp
             LIBRARIES portune_analysis portune_store portune_test_tuning portune_worker)

set(example "${PROJECT_SOURCE_DIR}/examples/normalize")
portune_add_workload(normalize "${example}/normalize.cpp" "${example}/normalize.cl")
set_target_properties(normalize PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
portune_test(metrics
             SOURCES end_to_end_test.cpp ../cli/metrics_test.cpp ../core/metrics_test.cpp
                     ../orchestrator/metric_goal_test.cpp
             LIBRARIES portune_orchestrator portune_store portune_test_tuning portune_worker
                       nlohmann_json::nlohmann_json)
target_compile_definitions(metrics_test PRIVATE PORTUNE_H5PY_PYTHON="${PORTUNE_H5PY_PYTHON}")
add_dependencies(metrics_test mock_icd mock_nvml normalize)
add_subdirectory(program)
