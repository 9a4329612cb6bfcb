portune_test(orchestrator SOURCES scheduler_test.cpp LIBRARIES portune_orchestrator)
portune_test(strategy SOURCES lattice_test.cpp prior_test.cpp strategy_test.cpp
             LIBRARIES portune_analysis portune_orchestrator)
portune_test(replay SOURCES replay_test.cpp LIBRARIES portune_orchestrator)
portune_test(model_search SOURCES auto_search_test.cpp model_search_test.cpp
             LIBRARIES portune_orchestrator)
portune_test(nightly SOURCES cluster_test.cpp nightly_test.cpp LIBRARIES portune_orchestrator)

portune_test(examination SOURCES examination_test.cpp
             LIBRARIES portune_orchestrator portune_store portune_test_tuning
                       nlohmann_json::nlohmann_json)

portune_test(pruning SOURCES limiter_test.cpp pruning_test.cpp ../worker/resources_test.cpp
             LIBRARIES portune_orchestrator portune_test_tuning)
add_dependencies(pruning_test mock_icd)

portune_test(energy
             SOURCES cost_model_use_test.cpp goal_test.cpp ../analysis/goal_test.cpp
                     ../cli/goal_test.cpp
             LIBRARIES portune_analysis portune_devices portune_orchestrator portune_store
                       portune_test_tuning portune_worker)
add_dependencies(energy_test mock_icd mock_nvml)

portune_test(split_planning SOURCES crowding_test.cpp playoff_test.cpp squad_test.cpp
             LIBRARIES portune_test_split portune_test_tuning nlohmann_json::nlohmann_json)
add_dependencies(split_planning_test ripple)

portune_add_workload(mixer split_engine/mixer.cpp split_engine/mixer.cl)
set_target_properties(mixer PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
portune_test(split_engine SOURCES split_engine/split_job_test.cpp LIBRARIES portune_test_split)
add_dependencies(split_engine_test mixer)
