# What `cmake --install` copies. Each suite adds its own workloads.

include(CMakePackageConfigHelpers)

# The program looks for PORTUNE_PRIVATE_DIR beside its own folder, so neither can be moved alone.
install(TARGETS portune DESTINATION bin)
install(TARGETS portune-executor portune-oclgrind DESTINATION ${PORTUNE_PRIVATE_DIR})
install(DIRECTORY core/include/portune runtime/include/portune TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/runtime/portune.pc"
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/" TYPE DATA)

# Laid out as in a checkout, so that the guides' links and commands hold.
foreach(folder IN ITEMS benchmarks/problems docs examples python)
  install(DIRECTORY ${folder}/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder}
          REGEX "/(\\.[^/]*|build|__pycache__|[^/]*\\.(egg-info|h5|journal|npy))$" EXCLUDE
          REGEX "\\.(sbatch|sh)$" PERMISSIONS
            OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endforeach()
install(FILES LICENSE README.md TYPE DOC)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/portune)
set_target_properties(portune_workload PROPERTIES EXPORT_NAME workload)
install(TARGETS portune_workload portune_runtime portune_runtime_fortran EXPORT portune-targets)
install(EXPORT portune-targets NAMESPACE portune:: DESTINATION ${package_dir})
write_basic_package_version_file(portune-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  cmake/portune-config.cmake
  cmake/PortuneWorkload.cmake
  "${PROJECT_BINARY_DIR}/portune-config-version.cmake"
  DESTINATION ${package_dir})
