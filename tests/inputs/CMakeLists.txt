foreach(subject IN ITEMS arrays kernels)
  add_test(NAME inputs.${subject}
           COMMAND "${PORTUNE_H5PY_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${subject}_test.py" -v)
  set_tests_properties(inputs.${subject} PROPERTIES ENVIRONMENT "PORTUNE=$<TARGET_FILE:portune>")
endforeach()
