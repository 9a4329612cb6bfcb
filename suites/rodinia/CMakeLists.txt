set(workloads
  b+tree
  backprop
  bfs
  cfd
  dwt2d
  gaussian
  hotspot
  hotspot3D
  hybridsort
  kmeans
  lavaMD
  lud
  nn
  nw
  particlefilter
  pathfinder
  srad
  streamcluster
)
set_property(GLOBAL PROPERTY PORTUNE_RODINIA_WORKLOADS ${workloads})

# A library's place under workloads/ is its name on the command line.
set(destination ${PORTUNE_PRIVATE_DIR}/workloads/rodinia)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${destination}")

file(GLOB helpers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/suites/common/*.cl" common/*.cl)
foreach(name IN LISTS workloads)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.cl)
  portune_add_workload(${name} ${sources} ${helpers})
  target_link_libraries(${name} PRIVATE portune_suites)
  install(TARGETS ${name} DESTINATION ${destination})
  add_dependencies(portune ${name})
endforeach()
