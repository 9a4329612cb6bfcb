add_executable(endless_writer endless_writer.cpp)
target_link_libraries(endless_writer PRIVATE portune_store portune_test_support)
set_target_properties(endless_writer PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

add_test(NAME store.releases
         COMMAND "${PORTUNE_H5PY_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/releases_test.py" -v)
set_tests_properties(store.releases PROPERTIES ENVIRONMENT "PORTUNE=$<TARGET_FILE:portune>")

portune_test(store
  SOURCES
    csv_import_test.cpp
    extras_test.cpp
    json_import_test.cpp
    merge_test.cpp
    metrics_test.cpp
    processes_test.cpp
    public_data_test.cpp
    run_file_test.cpp
  LIBRARIES portune_analysis portune_store)
target_compile_definitions(store_test PRIVATE PORTUNE_H5PY_PYTHON="${PORTUNE_H5PY_PYTHON}")
add_dependencies(store_test endless_writer portune)
