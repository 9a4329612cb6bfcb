# The installed API is headers alone, so a workload links to nothing of ours.
add_library(portune_workload INTERFACE)
add_library(portune::workload ALIAS portune_workload)
target_compile_features(portune_workload INTERFACE cxx_std_20)
target_include_directories(portune_workload INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

portune_library(core
  class_labels.cpp
  counter_columns.cpp
  digest.cpp
  error.cpp
  file_io.cpp
  measurement.cpp
  occupancy.cpp
  padding.cpp
  program_text.cpp
  result_table.cpp
  run.cpp
  session_terms.cpp
  size_file.cpp
  size_list.cpp
  size_ranges.cpp
  sizes.cpp
  statistics.cpp
  stored_model.cpp
  time.cpp
  value.cpp
  value_column.cpp
  variants.cpp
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
