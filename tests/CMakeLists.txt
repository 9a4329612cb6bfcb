find_package(GTest REQUIRED)
include(GoogleTest)

function(_portune_can_import result python)
  execute_process(COMMAND "${python}" -c "import ${module}" RESULT_VARIABLE failed
                  OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# The first python3 on the PATH need not be the one that has the distribution's packages.
foreach(module IN ITEMS h5py jsonschema)
  string(TOUPPER ${module} name)
  find_program(PORTUNE_${name}_PYTHON python3 VALIDATOR _portune_can_import)
endforeach()

# Optimising test code costs more build time than it saves run time.
add_compile_options(-O0)
portune_link_quickly()

configure_file(environment.cmake.in environment.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/environment.cmake")

add_subdirectory(support)
add_subdirectory(cli)
add_subdirectory(core)
add_subdirectory(devices)
add_subdirectory(install)
add_subdirectory(layout)
add_subdirectory(orchestrator)
add_subdirectory(runtime)
add_subdirectory(stencil)
add_subdirectory(store)
add_subdirectory(python)
add_subdirectory(resilience)
add_subdirectory(suites)
add_subdirectory(walkthroughs)
add_subdirectory(worker)
add_subdirectory(analysis)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  add_subdirectory(sanitizers)
endif()
