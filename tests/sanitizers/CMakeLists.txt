target_sources(portune PRIVATE keep_loaded.c)
target_sources(portune_test_support INTERFACE keep_loaded.c)
configure_file(CTestCustom.cmake.in "${PROJECT_BINARY_DIR}/CTestCustom.cmake" @ONLY)
