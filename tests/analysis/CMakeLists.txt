portune_test(analysis SOURCES explanation_test.cpp standings_test.cpp LIBRARIES portune_analysis)
portune_test(learners SOURCES learners_test.cpp LIBRARIES portune_analysis)
