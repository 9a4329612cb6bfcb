# Appends "<folder> <linked target>" to `links` for every target in or below the directory.
function(collect_links directory)
  file(RELATIVE_PATH relative "${PROJECT_SOURCE_DIR}" "${directory}")
  string(REGEX MATCH "^[^/]+" folder "${relative}")
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(own TARGET ${target} PROPERTY LINK_LIBRARIES)
    get_property(passed_on TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    foreach(library IN LISTS own passed_on)
      string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" library "${library}")
      string(APPEND links "${folder} ${library}\n")
    endforeach()
  endforeach()
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    collect_links("${child}")
  endforeach()
  set(links "${links}" PARENT_SCOPE)
endfunction()

collect_links("${PROJECT_SOURCE_DIR}")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/links.txt" "${links}")

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME layout COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/layout_test.py")
set_tests_properties(layout PROPERTIES
  ENVIRONMENT "PORTUNE_LINKS=${CMAKE_CURRENT_BINARY_DIR}/links.txt")
add_test(NAME layout.names
         COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/names_test.py")
