foreach(subject IN ITEMS cuda examples frame install processes refusal translation tuning verify)
  add_test(NAME python.${subject}
           COMMAND "${PORTUNE_H5PY_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${subject}_test.py" -v)
  set_property(TEST python.${subject} PROPERTY ENVIRONMENT
    "PORTUNE_PROGRAM=$<TARGET_FILE:portune>"
    "PYTHONPATH=${PROJECT_SOURCE_DIR}/python:${PROJECT_SOURCE_DIR}/examples/python"
    PYTHONDONTWRITEBYTECODE=1)
  set_property(TEST python.${subject} PROPERTY SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
endforeach()
set_property(TEST python.cuda PROPERTY ENVIRONMENT_MODIFICATION
             "LD_LIBRARY_PATH=path_list_prepend:${PROJECT_BINARY_DIR}/tests/mock-cuda")
