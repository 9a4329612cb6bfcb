find_package(GTest REQUIRED)
include(GoogleTest)

# Optimising test code costs more build time than it saves run time.
add_compile_options(-O0)

add_subdirectory(support)
add_subdirectory(cli)
add_subdirectory(core)
add_subdirectory(devices)
add_subdirectory(install)
add_subdirectory(layout)
add_subdirectory(orchestrator)
add_subdirectory(runtime)
add_subdirectory(store)
add_subdirectory(resilience)
add_subdirectory(suites)
add_subdirectory(worker)
add_subdirectory(analysis)

file(GLOB wip CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/wip/*_tests.cmake)
foreach(part IN LISTS wip)
  include(${part})
endforeach()
