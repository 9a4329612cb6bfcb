function(portune_has_jsonschema result python)
  execute_process(COMMAND "${python}" -c "import jsonschema" RESULT_VARIABLE failed
                  OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(PORTUNE_JSONSCHEMA_PYTHON python3 VALIDATOR portune_has_jsonschema)

portune_test(space_command SOURCES space_test.cpp)
add_dependencies(space_command_test portune)

portune_test(results SOURCES results_test.cpp LIBRARIES portune_store nlohmann_json::nlohmann_json)
add_dependencies(results_test portune)

portune_test(import_command SOURCES import_test.cpp
             LIBRARIES portune_store portune_test_tuning nlohmann_json::nlohmann_json)
target_compile_definitions(import_command_test PRIVATE
                           PORTUNE_JSONSCHEMA_PYTHON="${PORTUNE_JSONSCHEMA_PYTHON}")

portune_test(tune_command SOURCES conventions_test.cpp search_test.cpp tune_test.cpp
             LIBRARIES portune_test_tuning nlohmann_json::nlohmann_json)

portune_test(bench_command SOURCES bench_test.cpp
             LIBRARIES portune_store portune_test_tuning nlohmann_json::nlohmann_json)

add_test(NAME nightly_script COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/nightly_script_test.sh"
                                     "${PROJECT_SOURCE_DIR}/examples/nightly/nightly.sh")

portune_test(replay_command SOURCES replay_test.cpp LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(replay_command_test portune)

portune_test(explain SOURCES explain_test.cpp LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(explain_test portune)

portune_test(report_command SOURCES browser.cpp report_test.cpp
             LIBRARIES portune_store nlohmann_json::nlohmann_json)
add_dependencies(report_command_test portune)

portune_test(predict_command SOURCES predict_test.cpp
             LIBRARIES portune_analysis portune_store nlohmann_json::nlohmann_json)
add_dependencies(predict_command_test portune)

portune_add_workload(ripple ripple.cpp)
set_target_properties(ripple PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
portune_test(split_commands SOURCES split_test.cpp
             LIBRARIES portune_orchestrator portune_test_tuning nlohmann_json::nlohmann_json)
add_dependencies(split_commands_test ripple)

portune_test(stencil_commands SOURCES stencil_test.cpp
             LIBRARIES portune_test_tuning nlohmann_json::nlohmann_json)

portune_test(many_sizes SOURCES many_sizes_test.cpp variants_test.cpp
             LIBRARIES portune_test_tuning nlohmann_json::nlohmann_json)

portune_test(pipeline SOURCES pipeline_test.cpp ../orchestrator/grouped_search_test.cpp
             LIBRARIES portune_orchestrator portune_test_tuning)
