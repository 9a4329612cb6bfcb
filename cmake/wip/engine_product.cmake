set(engine_sources
  executor/held_buffers.cpp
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
  split/switchboard.cpp)
list(TRANSFORM engine_sources PREPEND ${PROJECT_SOURCE_DIR}/worker/)
target_sources(portune_worker PRIVATE ${engine_sources})
target_sources(portune_orchestrator PRIVATE
  ${PROJECT_SOURCE_DIR}/orchestrator/split/engine/crew.cpp
  ${PROJECT_SOURCE_DIR}/orchestrator/split/engine/split_job.cpp)

if(PORTUNE_BENCHMARKS)
  add_executable(split_exchange ${PROJECT_SOURCE_DIR}/benchmarks/split_exchange.cpp)
  target_link_libraries(split_exchange PRIVATE portune_orchestrator)
  set_target_properties(split_exchange PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
  add_dependencies(split_exchange portune-executor)
endif()
