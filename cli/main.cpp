#include <memory>
#include <string>
#include <vector>

#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace portune::cli;
  std::vector<std::unique_ptr<Command>> commands;
  return static_cast<int>(dispatch(commands, std::vector<std::string>(argv, argv + argc)));
}
