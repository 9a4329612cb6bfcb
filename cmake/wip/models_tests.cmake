portune_test(prediction SOURCES analysis/prediction_test.cpp cli/predict_test.cpp
             LIBRARIES portune_analysis portune_store
                       nlohmann_json::nlohmann_json)
add_dependencies(prediction_test portune)
