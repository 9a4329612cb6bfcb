add_library(portune_test_support STATIC
  files.cpp process.cpp sample_night.cpp sample_run.cpp sized_run.cpp)
target_link_libraries(portune_test_support PUBLIC portune_core GTest::gmock GTest::gtest_main)
target_compile_definitions(portune_test_support PRIVATE
  PORTUNE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  PORTUNE_BINARY_DIR="${PROJECT_BINARY_DIR}")

# For tests that run `portune tune`.
add_library(portune_test_tuning STATIC tuning.cpp)
target_link_libraries(portune_test_tuning PUBLIC portune_test_support PRIVATE portune_store)
add_dependencies(portune_test_tuning portune)

# For tests that split a job without MPI.
add_library(portune_test_split STATIC split_rig.cpp)
target_link_libraries(portune_test_split PUBLIC portune_orchestrator)
add_dependencies(portune_test_split portune-executor)
