# A generator is one library for all the problems of a suite, with the manifest that lists them.
set(destination ${PORTUNE_PRIVATE_DIR}/generators)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${destination}")

set(common "${PROJECT_SOURCE_DIR}/suites/common")
portune_add_workload(synthetic
  advance.cl field.cpp recipe.cpp synthetic.cpp
  ${common}/reductions.cl ${common}/vectors.cl)
target_link_libraries(synthetic PRIVATE portune_suites)
# Without errno to set, square roots are vectorised too.
target_compile_options(synthetic PRIVATE -fno-math-errno)
configure_file(synthetic.json "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/synthetic.json" COPYONLY)

install(TARGETS synthetic DESTINATION ${destination})
install(FILES synthetic.json DESTINATION ${destination})
add_dependencies(portune synthetic)
