add_subdirectory(stencil)
