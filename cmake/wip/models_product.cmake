target_sources(portune_core PRIVATE ${PROJECT_SOURCE_DIR}/core/stored_model.cpp)
target_sources(portune_store PRIVATE ${PROJECT_SOURCE_DIR}/store/model_file.cpp)
