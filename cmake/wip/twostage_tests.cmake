portune_test(two_stage
             SOURCES ${PROJECT_SOURCE_DIR}/tests/analysis/two_stage_command_test.cpp
                     ${PROJECT_SOURCE_DIR}/tests/analysis/two_stage_test.cpp
             LIBRARIES portune_analysis)
add_dependencies(two_stage_test portune)
