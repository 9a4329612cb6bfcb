portune_test(analysis SOURCES explanation_test.cpp standings_test.cpp LIBRARIES portune_analysis)
portune_test(learners SOURCES gaussian_process_test.cpp learners_test.cpp
             LIBRARIES portune_analysis)
portune_test(lookup SOURCES lookup_test.cpp LIBRARIES portune_analysis)
portune_test(nights SOURCES portability_test.cpp regression_test.cpp LIBRARIES portune_analysis)
portune_test(report SOURCES report_page_test.cpp report_test.cpp LIBRARIES portune_analysis)
portune_test(balance SOURCES balance/rebalancer_test.cpp balance/solver_test.cpp
             LIBRARIES portune_analysis)
portune_test(prediction SOURCES prediction_test.cpp LIBRARIES portune_analysis portune_store)

portune_test(two_stage SOURCES two_stage_command_test.cpp two_stage_test.cpp
             LIBRARIES portune_analysis)
add_dependencies(two_stage_test portune)

portune_test(shapes SOURCES shapes_test.cpp LIBRARIES portune_analysis)
