portune_library(worker
  children/channel.cpp
  children/child.cpp
  children/descendants.cpp
  children/process.cpp
  executor/bench.cpp
  executor/build_shelf.cpp
  executor/builder.cpp
  executor/comparison.cpp
  executor/compiler.cpp
  executor/device_buffers.cpp
  executor/elements.cpp
  executor/end_to_end.cpp
  executor/examination.cpp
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
  executor/sampling.cpp
  executor/service.cpp
  executor/stages.cpp
  executor/verifier.cpp
  host/installation.cpp
  host/scratch.cpp
  host/turns.cpp
  problems/previewer.cpp
  problems/problem_request.cpp
  problems/sized_problems.cpp
  problems/survey.cpp
  program/command_runner.cpp
  program/output_judge.cpp
  program/program_bench.cpp
  program/text_comparison.cpp
  program/work_folder.cpp
  program/workshop.cpp
  rank/baseline.cpp
  rank/compile_pool.cpp
  rank/device_worker.cpp
  rank/examiner.cpp
  rank/executor_post.cpp
  rank/lane.cpp
  rank/node.cpp
  rank/tenant.cpp
  simulation/interpreter.cpp
  simulation/oclgrind.cpp
  simulation/sample.cpp
  simulation/simulation.cpp
  simulation/simulator_pool.cpp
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
)
target_link_libraries(portune_worker PUBLIC portune_core portune_devices PRIVATE Boost::headers)
set_source_files_properties(host/installation.cpp PROPERTIES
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
