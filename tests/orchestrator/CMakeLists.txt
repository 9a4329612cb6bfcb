portune_test(orchestrator SOURCES scheduler_test.cpp LIBRARIES portune_orchestrator)
portune_test(strategy SOURCES lattice_test.cpp prior_test.cpp strategy_test.cpp
             LIBRARIES portune_analysis portune_orchestrator)
portune_test(replay SOURCES replay_test.cpp LIBRARIES portune_orchestrator)
portune_test(model_search SOURCES auto_search_test.cpp model_search_test.cpp
             LIBRARIES portune_orchestrator)
portune_test(nightly SOURCES cluster_test.cpp nightly_test.cpp LIBRARIES portune_orchestrator)
