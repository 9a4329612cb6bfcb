portune_library(analysis
  explanation.cpp
  explanation_features.cpp
  failures.cpp
  history.cpp
  learners/binned_rows.cpp
  learners/boosted_trees.cpp
  learners/forest.cpp
  learners/gaussian_process.cpp
  learners/neural_ensemble.cpp
  learners/regression_tree.cpp
  selection.cpp
  standings.cpp
)
target_link_libraries(portune_analysis PUBLIC portune_core PRIVATE Eigen3::Eigen)
