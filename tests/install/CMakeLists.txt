portune_test(install SOURCES install_test.cpp LIBRARIES portune_store)
target_compile_definitions(install_test PRIVATE
  PORTUNE_CMAKE="${CMAKE_COMMAND}"
  PORTUNE_GENERATOR="${CMAKE_GENERATOR}"
  PORTUNE_CXX_COMPILER="${CMAKE_CXX_COMPILER}")
add_dependencies(install_test portune)
