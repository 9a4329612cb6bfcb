target_sources(portune_orchestrator PRIVATE ${PROJECT_SOURCE_DIR}/orchestrator/tuning/modelled_openers.cpp)
