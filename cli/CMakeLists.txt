add_executable(portune
  commands/balance.cpp
  commands/bench.cpp
  output/bench_findings.cpp
  output/bench_json.cpp
  output/bench_junit.cpp
  output/bench_text.cpp
  commands/best.cpp
  arguments/cluster_arguments.cpp
  command.cpp
  commands/compile.cpp
  output/compile_output.cpp
  output/count_summary.cpp
  arguments/data_arguments.cpp
  commands/devices.cpp
  output/devices_output.cpp
  commands/explain.cpp
  output/explanation_json.cpp
  output/explanation_output.cpp
  commands/export.cpp
  modes/export_header.cpp
  commands/import.cpp
  commands/init.cpp
  output/json_text.cpp
  commands/list.cpp
  main.cpp
  arguments/option_checks.cpp
  output/output_file.cpp
  output/output_folder.cpp
  commands/predict.cpp
  output/predict_output.cpp
  modes/predict_shapes.cpp
  modes/predict_sizes.cpp
  arguments/problem_arguments.cpp
  output/progress_display.cpp
  commands/replay.cpp
  commands/report.cpp
  commands/run.cpp
  output/search_endings.cpp
  output/size_table.cpp
  commands/space.cpp
  arguments/split_arguments.cpp
  output/split_json.cpp
  output/split_text.cpp
  output/standings_json.cpp
  output/standings_output.cpp
  commands/train.cpp
  output/train_output.cpp
  modes/train_shapes.cpp
  commands/tune.cpp
  modes/tune_sizes.cpp
  output/tune_summary.cpp
  modes/two_stage.cpp
  output/two_stage_json.cpp
  modes/two_stage_launches.cpp
  output/two_stage_text.cpp
)
target_compile_definitions(portune PRIVATE PORTUNE_VERSION="${PROJECT_VERSION}")
target_link_libraries(portune PRIVATE
  portune_analysis portune_core portune_devices portune_orchestrator portune_stencil portune_store
  portune_worker Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json)
add_dependencies(portune portune-executor)

add_subdirectory(reference)
