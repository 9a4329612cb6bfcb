add_test(NAME walkthroughs
         COMMAND "${PORTUNE_H5PY_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/walkthroughs_test.py" -v)
set_property(TEST walkthroughs PROPERTY ENVIRONMENT
  "PORTUNE=$<TARGET_FILE:portune>" "EXAMPLES=${PROJECT_SOURCE_DIR}/examples")
set_property(TEST walkthroughs PROPERTY SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
