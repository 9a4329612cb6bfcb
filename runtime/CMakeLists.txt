# What applications link. It exports the C functions alone, and the C++ header wraps those.
add_library(portune_runtime SHARED
  c_api.cpp
  chooser.cpp
  configuration.cpp
  device_names.cpp
  knowledge.cpp
  live_split.cpp
  model_chooser.cpp
  problem_choice.cpp
  request.cpp
)
add_library(portune::runtime ALIAS portune_runtime)
target_include_directories(portune_runtime PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(portune_runtime PRIVATE portune_analysis portune_store)

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(portune_runtime PRIVATE "LINKER:--version-script=${exports}" LINKER:--as-needed)
set_target_properties(portune_runtime PROPERTIES
  OUTPUT_NAME portune
  EXPORT_NAME runtime
  SOVERSION 1
  LINK_DEPENDS "${exports}"
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# The application's own compiler builds the module, so portune needs none for Fortran.
add_library(portune_runtime_fortran INTERFACE)
add_library(portune::runtime_fortran ALIAS portune_runtime_fortran)
target_sources(portune_runtime_fortran INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include/portune/runtime.f90>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/portune/runtime.f90>")
target_link_libraries(portune_runtime_fortran INTERFACE portune_runtime)
set_target_properties(portune_runtime_fortran PROPERTIES EXPORT_NAME runtime_fortran)

# Relative, so that an installation can be moved.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
  BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}" OUTPUT_VARIABLE includes_from_libraries)
configure_file(portune.pc.in portune.pc @ONLY)
