portune_library(worker
  baseline.cpp
  channel.cpp
  child.cpp
  compile_pool.cpp
  descendants.cpp
  device_worker.cpp
  examination.cpp
  examiner.cpp
  executor/bench.cpp
  executor/build_shelf.cpp
  executor/builder.cpp
  executor/comparison.cpp
  executor/compiler.cpp
  executor/device_buffers.cpp
  executor/elements.cpp
  executor/end_to_end.cpp
  executor/held_buffers.cpp
  executor/host_data.cpp
  executor/launch_counters.cpp
  executor/load_problem.cpp
  executor/observatory.cpp
  executor/plugin_setup.cpp
  executor/preview.cpp
  executor/referee.cpp
  executor/resources.cpp
  executor/run_queue.cpp
  executor/run_tally.cpp
  executor/service.cpp
  executor/stages.cpp
  executor/verifier.cpp
  executor_post.cpp
  installation.cpp
  lane.cpp
  node.cpp
  previewer.cpp
  problem_request.cpp
  process.cpp
  program/command_runner.cpp
  program/output_judge.cpp
  program/program_bench.cpp
  program/text_comparison.cpp
  program/work_folder.cpp
  program/workshop.cpp
  sampling.cpp
  scratch.cpp
  simulation/interpreter.cpp
  simulation/oclgrind.cpp
  simulation/sample.cpp
  simulation/simulation.cpp
  simulation/simulator_pool.cpp
  sized_problems.cpp
  split/courier.cpp
  split/host.cpp
  split/outline.cpp
  split/part/exchange.cpp
  split/part/judge.cpp
  split/part/outliner.cpp
  split/part/part.cpp
  split/part/part_buffers.cpp
  split/part/postbox.cpp
  split/part/routes.cpp
  split/part/runner.cpp
  split/switchboard.cpp
  survey.cpp
  tenant.cpp
  turns.cpp
)
target_link_libraries(portune_worker PUBLIC portune_core portune_devices PRIVATE Boost::headers)
set_source_files_properties(installation.cpp PROPERTIES
  COMPILE_DEFINITIONS PORTUNE_PRIVATE_DIR="${PORTUNE_PRIVATE_DIR}")

add_executable(portune-executor executor/main.cpp)
target_link_libraries(portune-executor PRIVATE portune_worker)
set_target_properties(portune-executor PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${PORTUNE_PRIVATE_DIR}")

# Oclgrind and its LLVM, which are loaded first, supply its undefined symbols.
add_library(portune-oclgrind MODULE
  simulation/plugin/batches.cpp
  simulation/plugin/meaning.cpp
  simulation/plugin/plugin.cpp
  simulation/plugin/traffic.cpp
  simulation/plugin/waits.cpp
)
target_include_directories(portune-oclgrind PRIVATE "${PROJECT_SOURCE_DIR}")
# As Oclgrind is built, so that it lacks the type information of our base class.
target_compile_options(portune-oclgrind PRIVATE -fno-rtti)
set_target_properties(portune-oclgrind PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${PORTUNE_PRIVATE_DIR}")
add_dependencies(portune-executor portune-oclgrind)
