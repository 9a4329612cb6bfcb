# A stencil's place under workloads/ is its name on the command line.
set(destination ${PORTUNE_PRIVATE_DIR}/workloads/stencils)

file(GLOB stencils CONFIGURE_DEPENDS *.imcl)
foreach(stencil IN LISTS stencils)
  cmake_path(GET stencil FILENAME name)
  configure_file(${name} "${PROJECT_BINARY_DIR}/${destination}/${name}" COPYONLY)
endforeach()
install(FILES ${stencils} DESTINATION ${destination})
