# The installed API is headers alone, so a workload links to nothing of ours.
add_library(portune_workload INTERFACE)
add_library(portune::workload ALIAS portune_workload)
target_compile_features(portune_workload INTERFACE cxx_std_20)
target_include_directories(portune_workload INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

portune_library(core
  counters/occupancy.cpp
  error.cpp
  measurement.cpp
  results/class_labels.cpp
  results/counter_columns.cpp
  results/result_table.cpp
  results/run.cpp
  results/session_terms.cpp
  results/stored_model.cpp
  results/value_column.cpp
  sizes/size_file.cpp
  sizes/size_list.cpp
  sizes/size_ranges.cpp
  sizes/sizes.cpp
  sizes/variants.cpp
  support/digest.cpp
  support/file_io.cpp
  support/statistics.cpp
  support/time.cpp
  value.cpp
  workload/padding.cpp
  workload/program_text.cpp
)
target_link_libraries(portune_core
  PUBLIC portune::workload fmt::fmt
  PRIVATE Boost::headers nlohmann_json::nlohmann_json)

add_subdirectory(arrays)
add_subdirectory(expression)
add_subdirectory(metrics)
add_subdirectory(program)
add_subdirectory(space)
add_subdirectory(t1)
