add_executable(portune
  arguments/arguments.cpp
  arguments/cluster_arguments.cpp
  arguments/data_arguments.cpp
  arguments/many_sizes_arguments.cpp
  arguments/parser.cpp
  arguments/shared_flags.cpp
  arguments/split_arguments.cpp
  command.cpp
  commands/balance.cpp
  commands/bench.cpp
  commands/best.cpp
  commands/compile.cpp
  commands/devices.cpp
  commands/explain.cpp
  commands/export.cpp
  commands/import.cpp
  commands/init.cpp
  commands/list.cpp
  commands/predict.cpp
  commands/replay.cpp
  commands/report.cpp
  commands/run.cpp
  commands/space.cpp
  commands/train.cpp
  commands/tune.cpp
  main.cpp
  output/bench_findings.cpp
  output/bench_json.cpp
  output/bench_junit.cpp
  output/bench_text.cpp
  output/compile_output.cpp
  output/devices_output.cpp
  output/explanation_json.cpp
  output/explanation_output.cpp
  output/import_output.cpp
  output/json_text.cpp
  output/output_file.cpp
  output/output_folder.cpp
  output/predict_output.cpp
  output/progress_display.cpp
  output/replay_output.cpp
  output/search_endings.cpp
  output/shapes_output.cpp
  output/size_table.cpp
  output/sizes_display.cpp
  output/split_json.cpp
  output/split_text.cpp
  output/standings_json.cpp
  output/standings_output.cpp
  output/train_output.cpp
  output/tune_summary.cpp
  output/two_stage_json.cpp
  output/two_stage_text.cpp
)
target_compile_definitions(portune PRIVATE PORTUNE_VERSION="${PROJECT_VERSION}")
target_link_libraries(portune PRIVATE
  portune_analysis portune_core portune_devices portune_orchestrator portune_stencil portune_store
  portune_worker Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json)
add_dependencies(portune portune-executor)

add_subdirectory(reference)
