# What `cmake --install` copies. Each suite adds its own workloads.

include(CMakePackageConfigHelpers)

# The program looks for PORTUNE_PRIVATE_DIR beside its own folder, so neither can be moved alone.
install(TARGETS portune DESTINATION bin)
install(TARGETS portune-executor portune-oclgrind DESTINATION ${PORTUNE_PRIVATE_DIR})
install(DIRECTORY core/include/portune runtime/include/portune TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/runtime/portune.pc"
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES LICENSE TYPE DOC)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/portune)
set_target_properties(portune_workload PROPERTIES EXPORT_NAME workload)
install(TARGETS portune_workload portune_runtime portune_runtime_fortran EXPORT portune-targets)
install(EXPORT portune-targets NAMESPACE portune:: DESTINATION ${package_dir})
write_basic_package_version_file(portune-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  cmake/portune-config.cmake
  cmake/PortuneWorkload.cmake
  "${PROJECT_BINARY_DIR}/portune-config-version.cmake"
  DESTINATION ${package_dir})
