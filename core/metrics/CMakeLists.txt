target_sources(portune_core PRIVATE
  definitions.cpp
  derived_metrics.cpp
  stored_metrics.cpp
)
