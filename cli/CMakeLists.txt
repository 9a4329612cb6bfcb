add_executable(portune
  balance.cpp
  bench.cpp
  bench_findings.cpp
  bench_json.cpp
  bench_junit.cpp
  bench_text.cpp
  best.cpp
  cluster_arguments.cpp
  command.cpp
  compile.cpp
  compile_output.cpp
  count_summary.cpp
  data_arguments.cpp
  devices.cpp
  devices_output.cpp
  explain.cpp
  explanation_json.cpp
  explanation_output.cpp
  export.cpp
  import.cpp
  json_text.cpp
  list.cpp
  main.cpp
  option_checks.cpp
  output_file.cpp
  output_folder.cpp
  predict.cpp
  predict_output.cpp
  predict_sizes.cpp
  problem_arguments.cpp
  progress_display.cpp
  replay.cpp
  report.cpp
  run.cpp
  space.cpp
  split_arguments.cpp
  split_json.cpp
  split_text.cpp
  standings_json.cpp
  standings_output.cpp
  train.cpp
  train_output.cpp
  tune.cpp
  tune_summary.cpp
  two_stage.cpp
  two_stage_json.cpp
  two_stage_launches.cpp
  two_stage_text.cpp
)
target_compile_definitions(portune PRIVATE PORTUNE_VERSION="${PROJECT_VERSION}")
target_link_libraries(portune PRIVATE
  portune_analysis portune_core portune_devices portune_orchestrator portune_stencil portune_store
  portune_worker Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json)
add_dependencies(portune portune-executor)
