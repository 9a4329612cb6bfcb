portune_add_workload(faulty faulty.cpp)
set_target_properties(faulty PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

foreach(subject IN ITEMS bench hosts ranks resume stale storage)
  add_test(NAME resilience.${subject}
           COMMAND "${PORTUNE_H5PY_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${subject}_test.py" -v)
  set_tests_properties(resilience.${subject} PROPERTIES
    ENVIRONMENT "PORTUNE_BUILD=${PROJECT_BINARY_DIR}"
    SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
endforeach()
