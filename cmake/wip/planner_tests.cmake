portune_add_workload(ripple ${PROJECT_SOURCE_DIR}/tests/cli/ripple.cpp)
set_target_properties(ripple PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
portune_test(split_commands
  SOURCES ${PROJECT_SOURCE_DIR}/tests/cli/split_test.cpp
          ${PROJECT_SOURCE_DIR}/tests/orchestrator/crowding_test.cpp
          ${PROJECT_SOURCE_DIR}/tests/orchestrator/squad_test.cpp
  LIBRARIES portune_orchestrator portune_test_tuning nlohmann_json::nlohmann_json)
add_dependencies(split_commands_test ripple)
