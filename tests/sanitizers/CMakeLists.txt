target_sources(portune PRIVATE keep_loaded.c)
configure_file(CTestCustom.cmake.in "${PROJECT_BINARY_DIR}/CTestCustom.cmake" @ONLY)
