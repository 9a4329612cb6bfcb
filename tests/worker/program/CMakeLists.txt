add_library(mock_hip MODULE mock_hip.cpp)
set_target_properties(mock_hip PROPERTIES OUTPUT_NAME amdhip64
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/mock-hip")

portune_test(programs
             SOURCES examples_test.cpp isolation_test.cpp reading_test.cpp text_comparison_test.cpp
                     tuning_test.cpp
             LIBRARIES portune_worker portune_test_tuning)
add_dependencies(programs_test mock_hip)
