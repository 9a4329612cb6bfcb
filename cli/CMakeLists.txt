add_executable(portune
  best.cpp
  command.cpp
  export.cpp
  main.cpp
  space.cpp
  standings_json.cpp
  standings_output.cpp
)
target_compile_definitions(portune PRIVATE PORTUNE_VERSION="${PROJECT_VERSION}")
target_link_libraries(portune PRIVATE portune_core CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_libraries(portune PRIVATE portune_analysis portune_store)
