portune_library(stencil
  language/builtins.cpp
  language/source.cpp
  language/tree.cpp
)
target_link_libraries(portune_stencil PUBLIC portune_core)
set_target_properties(portune_stencil PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_subdirectory(evaluation)
