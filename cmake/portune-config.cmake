include("${CMAKE_CURRENT_LIST_DIR}/portune-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/PortuneWorkload.cmake")
