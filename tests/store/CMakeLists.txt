portune_test(store SOURCES run_file_test.cpp LIBRARIES portune_store)
