portune_test(space_command SOURCES space_test.cpp)
add_dependencies(space_command_test portune)

portune_test(results SOURCES results_test.cpp LIBRARIES portune_store nlohmann_json::nlohmann_json)
add_dependencies(results_test portune)

portune_test(tune_command SOURCES tune_test.cpp
             LIBRARIES portune_test_tuning nlohmann_json::nlohmann_json)

portune_test(replay_command SOURCES replay_test.cpp LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(replay_command_test portune)
