#include <memory>
#include <string>
#include <vector>

#include "cli/commands/commands.hpp"

int main(int argc, char** argv) {
  using namespace portune::cli;
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(devices_command());
  commands.push_back(list_command());
  commands.push_back(init_command());
  commands.push_back(space_command());
  commands.push_back(compile_command());
  commands.push_back(tune_command());
  commands.push_back(best_command());
  commands.push_back(export_command());
  commands.push_back(import_command());
  commands.push_back(replay_command());
  commands.push_back(explain_command());
  commands.push_back(bench_command());
  commands.push_back(report_command());
  commands.push_back(train_command());
  commands.push_back(predict_command());
  commands.push_back(balance_command());
  commands.push_back(run_command());
  return static_cast<int>(dispatch(commands, std::vector<std::string>(argv, argv + argc)));
}
