add_test(NAME nightly_script COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/nightly_script_test.sh"
                                     "${PROJECT_SOURCE_DIR}/examples/nightly/nightly.sh")

portune_add_workload(ripple ripple.cpp)
set_target_properties(ripple PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

portune_test(cli
  SOURCES
    bench_test.cpp
    browser.cpp
    conventions_test.cpp
    explain_test.cpp
    goal_test.cpp
    import_test.cpp
    many_sizes_test.cpp
    metrics_test.cpp
    pipeline_test.cpp
    predict_test.cpp
    replay_test.cpp
    report_test.cpp
    results_test.cpp
    search_test.cpp
    space_test.cpp
    split_test.cpp
    stencil_test.cpp
    tune_test.cpp
    two_stage_test.cpp
    variants_test.cpp
  LIBRARIES portune_orchestrator portune_test_tuning nlohmann_json::nlohmann_json)
target_compile_definitions(cli_test PRIVATE
  PORTUNE_H5PY_PYTHON="${PORTUNE_H5PY_PYTHON}"
  PORTUNE_JSONSCHEMA_PYTHON="${PORTUNE_JSONSCHEMA_PYTHON}")
add_dependencies(cli_test mock_icd mock_nvml ripple)

foreach(subject IN ITEMS arrays checksums hints kernels referee)
  add_test(NAME cli.${subject}
           COMMAND "${PORTUNE_H5PY_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${subject}_test.py" -v)
  set_property(TEST cli.${subject} PROPERTY ENVIRONMENT "PORTUNE=$<TARGET_FILE:portune>")
endforeach()
