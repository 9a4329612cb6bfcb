portune_library(analysis
  failures.cpp
  history.cpp
  standings.cpp
)
target_link_libraries(portune_analysis PUBLIC portune_core PRIVATE Eigen3::Eigen)
