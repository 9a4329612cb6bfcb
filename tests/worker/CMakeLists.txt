portune_test(worker SOURCES rules_test.cpp verifying_test.cpp
             LIBRARIES portune_test_tuning portune_worker)
