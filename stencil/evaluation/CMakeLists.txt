target_sources(portune_stencil PRIVATE
  evaluation.cpp
  expressions.cpp
  functions.cpp
  images.cpp
  lanes.cpp
  operators.cpp
  parallel.cpp
  pass.cpp
  statements.cpp
  step.cpp
  twin.cpp
  variables.cpp
)

# The loops over lanes must be vectorised, and the radii assume that each operation rounds.
target_compile_options(portune_stencil PRIVATE
  -ftree-vectorize -fno-trapping-math -fno-math-errno -ffp-contract=off)
