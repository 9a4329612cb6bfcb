# portune_library(<folder> <source>...) declares a folder's one target, portune_<folder>.
function(portune_library folder)
  add_library(portune_${folder} STATIC ${ARGN})
  target_include_directories(portune_${folder} PUBLIC "${PROJECT_SOURCE_DIR}")
endfunction()

# portune_test(<name> SOURCES <source>... LIBRARIES <target>...) declares a GoogleTest program.
function(portune_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;PROPERTIES")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE portune_test_support ${arg_LIBRARIES})
  # One folder below the top, where the executor is found as it is from bin/.
  set_target_properties(${name}_test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  # The longest take ten times as long with sanitizers.
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    set(timeout_s 1500)
  else()
    set(timeout_s 300)
  endif()
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_PREFIX ${name}.
                       PROPERTIES TIMEOUT ${timeout_s} ${arg_PROPERTIES})
endfunction()

# Links this folder's programs with mold, if it is there. Not for those that are installed.
function(portune_link_quickly)
  find_program(PORTUNE_MOLD mold)
  if(PORTUNE_MOLD)
    add_link_options(-fuse-ld=mold)
  endif()
endfunction()
