target_sources(portune_core PRIVATE
  array.cpp
  npy.cpp
  pgm.cpp
)
