target_sources(portune_store PRIVATE ${PROJECT_SOURCE_DIR}/store/snapshot_splits.cpp)
