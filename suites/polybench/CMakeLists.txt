# A problem's place under workloads/ is its name on the command line. Its sources are built when it
# is tuned.
set(destination ${PORTUNE_PRIVATE_DIR}/workloads/polybench)

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c *.h *.json)
foreach(file IN LISTS files)
  configure_file(${file} "${PROJECT_BINARY_DIR}/${destination}/${file}" COPYONLY)
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${file} DESTINATION ${destination}/${folder})
endforeach()
