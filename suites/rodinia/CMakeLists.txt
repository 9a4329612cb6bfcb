# A library's place under workloads/ is its name on the command line.
set(destination ${PORTUNE_PRIVATE_DIR}/workloads/rodinia)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${destination}")

foreach(name hotspot)
  portune_add_workload(${name} ${name}/${name}.cpp ${name}/${name}.cl)
  install(TARGETS ${name} DESTINATION ${destination})
  add_dependencies(portune ${name})
endforeach()
