# The Debian package, which `./dev package` makes.

set(debian "${CMAKE_CURRENT_LIST_DIR}/debian")

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${debian}/Conform.cmake")
set(CPACK_PACKAGE_CONTACT "portune maintainers <maintainers@portune.invalid>"
    CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
"portune finds the fastest correct configuration of a kernel on every device of
a cluster, in one mpirun. From its results it predicts other devices, and
splits one job among them.

This package has the program, its built-in workloads, guides and examples, the
headers for workloads, and the library that applications link.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# CPack could write shlibs, but would warn of each workload that it has no soname.
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${debian}/shlibs" "${debian}/triggers")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# Needed at run time, though not linked: mpirun, and a driver for OpenCL's loader to find.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, pocl-opencl-icd | opencl-icd")
# To build a workload.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.25), g++, make")
# For the polybench suite, simulated counters, and applications that link the library.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "bash-completion, clang, gfortran, libopenmpi-dev, ocl-icd-opencl-dev, oclgrind, pkgconf")

include(CPack)
