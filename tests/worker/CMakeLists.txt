portune_test(worker SOURCES build_shelf_test.cpp rules_test.cpp verifying_test.cpp
             LIBRARIES portune_test_tuning portune_worker)

portune_test(simulation
             SOURCES simulation_test.cpp ../analysis/cost_model_test.cpp ../store/extras_test.cpp
             LIBRARIES portune_analysis portune_store portune_test_tuning portune_worker)
