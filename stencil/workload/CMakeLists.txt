target_sources(portune_stencil PRIVATE
  argument_text.cpp
  data_file.cpp
  default_data.cpp
  grid.cpp
  instance.cpp
  rotations.cpp
  t1_export.cpp
  workload.cpp
)
target_link_libraries(portune_stencil PRIVATE nlohmann_json::nlohmann_json)

# A worker may not use this folder, so executors load the compiler as they would any workload.
portune_add_workload(portune-stencil plugin.cpp)
target_link_libraries(portune-stencil PRIVATE portune_stencil)
target_link_options(portune-stencil PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
set_target_properties(portune-stencil PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${PORTUNE_PRIVATE_DIR}")
add_dependencies(portune-executor portune-stencil)
install(TARGETS portune-stencil DESTINATION ${PORTUNE_PRIVATE_DIR})
