target_sources(portune_core PRIVATE
  keys.cpp
  outputs.cpp
  pattern.cpp
  recipe.cpp
  specification.cpp
  template.cpp
  tools.cpp
)
