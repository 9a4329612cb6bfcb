portune_test(runtime SOURCES runtime_test.cpp tuning_test.cpp
             LIBRARIES portune_analysis portune_store portune::runtime)
add_dependencies(runtime_test portune ripple)
