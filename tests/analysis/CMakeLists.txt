portune_test(analysis SOURCES standings_test.cpp LIBRARIES portune_analysis)
