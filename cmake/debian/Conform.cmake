# CPack runs this on the staged files, to give them the places and forms that Debian's policy asks for.

set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
set(doc "${share}/doc/portune")

file(REMOVE "${doc}/LICENSE")
configure_file("${CMAKE_CURRENT_LIST_DIR}/copyright" "${doc}" COPYONLY NO_SOURCE_PERMISSIONS)
configure_file("${CMAKE_CURRENT_LIST_DIR}/lintian-overrides" "${share}/lintian/overrides/portune"
               COPYONLY NO_SOURCE_PERMISSIONS)
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")

string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${doc}/changelog" "portune (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Built from portune's sources, whose git history lists the changes.

 -- ${CPACK_PACKAGE_CONTACT}  ${now}
")
execute_process(COMMAND gzip -9n "${doc}/changelog" "${share}/man/man1/portune.1"
                COMMAND_ERROR_IS_FATAL ANY)
