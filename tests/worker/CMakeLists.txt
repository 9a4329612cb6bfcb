set(example "${PROJECT_SOURCE_DIR}/examples/normalize")
portune_add_workload(normalize "${example}/normalize.cpp" "${example}/normalize.cl")
set_target_properties(normalize PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

add_library(mock_hip MODULE program/mock_hip.cpp)
set_target_properties(mock_hip PROPERTIES OUTPUT_NAME amdhip64
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/mock-hip")

portune_test(worker
  SOURCES
    build_shelf_test.cpp
    end_to_end_test.cpp
    program/examples_test.cpp
    program/isolation_test.cpp
    program/reading_test.cpp
    program/text_comparison_test.cpp
    program/tuning_test.cpp
    resources_test.cpp
    rules_test.cpp
    simulation_test.cpp
    split/part_buffers_test.cpp
    split/switchboard_test.cpp
    verifying_test.cpp
  LIBRARIES portune_orchestrator portune_test_tuning nlohmann_json::nlohmann_json)
add_dependencies(worker_test mock_hip mock_icd mock_nvml normalize)
