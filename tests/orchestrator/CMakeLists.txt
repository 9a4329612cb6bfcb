portune_add_workload(mixer split/mixer.cpp split/mixer.cl)
set_target_properties(mixer PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

portune_test(orchestrator
  SOURCES
    auto_search_test.cpp
    cluster_test.cpp
    cost_model_use_test.cpp
    examination_test.cpp
    goal_test.cpp
    grouped_search_test.cpp
    lattice_test.cpp
    limiter_test.cpp
    metric_goal_test.cpp
    model_search_test.cpp
    nightly_test.cpp
    prior_test.cpp
    pruning_test.cpp
    replay_test.cpp
    scheduler_test.cpp
    split/crowding_test.cpp
    split/playoff_test.cpp
    split/split_job_test.cpp
    split/squad_test.cpp
    strategy_test.cpp
  LIBRARIES portune_test_split portune_test_tuning nlohmann_json::nlohmann_json)
add_dependencies(orchestrator_test mixer mock_icd mock_nvml ripple)
