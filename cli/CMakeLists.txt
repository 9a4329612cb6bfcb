add_executable(portune
  command.cpp
  main.cpp
)
target_compile_definitions(portune PRIVATE PORTUNE_VERSION="${PROJECT_VERSION}")
target_link_libraries(portune PRIVATE portune_core CLI11::CLI11 nlohmann_json::nlohmann_json)
