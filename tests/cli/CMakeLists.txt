portune_test(space_command SOURCES space_test.cpp)
add_dependencies(space_command_test portune)
