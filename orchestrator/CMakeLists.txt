portune_library(orchestrator
  cluster/cluster.cpp
  cluster/device_plan.cpp
  cluster/fleet.cpp
  cluster/roster.cpp
  cluster/serve.cpp
  cluster/stop_signal.cpp
  cluster/transport.cpp
  replay/recorded_table.cpp
  replay/replay.cpp
  scheduler/compile_costs.cpp
  scheduler/leaderboard.cpp
  scheduler/probation.cpp
  scheduler/scheduler.cpp
  scheduler/search.cpp
  scheduler/team.cpp
  strategies/annealing_search.cpp
  strategies/bayesian_search.cpp
  strategies/encoding.cpp
  strategies/exhaustive_search.cpp
  strategies/firefly_search.cpp
  strategies/genetic_search.cpp
  strategies/lattice.cpp
  strategies/prior.cpp
  strategies/random_order.cpp
  strategies/random_search.cpp
  strategies/shortlist.cpp
  strategies/starchart_search.cpp
  strategies/strategy.cpp
  strategies/training_set.cpp
  strategies/trials.cpp
  strategies/two_stage_search.cpp
  tuning/pins.cpp
  tuning/recorder.cpp
  tuning/resume.cpp
  tuning/tune.cpp
  tuning/tuning_plan.cpp
)
target_link_libraries(portune_orchestrator
  PUBLIC portune_core portune_store portune_worker
  PRIVATE portune_analysis Boost::headers MPI::MPI_CXX)
set_source_files_properties(tuning/recorder.cpp PROPERTIES
  COMPILE_DEFINITIONS PORTUNE_VERSION="${PROJECT_VERSION}")
