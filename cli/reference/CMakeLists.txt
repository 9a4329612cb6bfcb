target_sources(portune PRIVATE completion.cpp manual_page.cpp reference.cpp usage.cpp)

# Where man and the shells look, beside bin/, in the build tree as in an installation.
set(share "${PROJECT_BINARY_DIR}/share")
configure_file(portune.bash "${share}/bash-completion/completions/portune" COPYONLY)
configure_file(portune.fish "${share}/fish/vendor_completions.d/portune.fish" COPYONLY)
configure_file(portune.zsh "${share}/zsh/site-functions/_portune" COPYONLY)

file(MAKE_DIRECTORY "${share}/man/man1")
add_custom_command(OUTPUT "${share}/man/man1/portune.1" DEPENDS portune VERBATIM
                   COMMAND portune __manual > "${share}/man/man1/portune.1")
add_custom_target(portune-manual ALL DEPENDS "${share}/man/man1/portune.1")
