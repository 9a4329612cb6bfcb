portune_test(core SOURCES basics_test.cpp)
