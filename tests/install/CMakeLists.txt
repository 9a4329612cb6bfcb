portune_test(install SOURCES install_test.cpp package_test.cpp reference_test.cpp
             LIBRARIES portune_store portune_test_tuning)
target_compile_definitions(install_test PRIVATE
  PORTUNE_CMAKE="${CMAKE_COMMAND}"
  PORTUNE_CPACK="${CMAKE_CPACK_COMMAND}"
  PORTUNE_GENERATOR="${CMAKE_GENERATOR}"
  PORTUNE_C_COMPILER="${CMAKE_C_COMPILER}"
  PORTUNE_CXX_COMPILER="${CMAKE_CXX_COMPILER}"
  PORTUNE_CXX_FLAGS="${CMAKE_CXX_FLAGS}"
  PORTUNE_LIBDIR="${CMAKE_INSTALL_LIBDIR}")
add_dependencies(install_test portune-manual portune_runtime)
