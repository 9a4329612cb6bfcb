// Each command lives in the file of its name.
#pragma once

#include <memory>

#include "cli/command.hpp"

namespace portune::cli {

[[nodiscard]] std::unique_ptr<Command> balance_command();
[[nodiscard]] std::unique_ptr<Command> bench_command();
[[nodiscard]] std::unique_ptr<Command> best_command();
[[nodiscard]] std::unique_ptr<Command> compile_command();
[[nodiscard]] std::unique_ptr<Command> devices_command();
[[nodiscard]] std::unique_ptr<Command> explain_command();
[[nodiscard]] std::unique_ptr<Command> export_command();
[[nodiscard]] std::unique_ptr<Command> import_command();
[[nodiscard]] std::unique_ptr<Command> init_command();
[[nodiscard]] std::unique_ptr<Command> list_command();
[[nodiscard]] std::unique_ptr<Command> predict_command();
[[nodiscard]] std::unique_ptr<Command> replay_command();
[[nodiscard]] std::unique_ptr<Command> report_command();
[[nodiscard]] std::unique_ptr<Command> run_command();
[[nodiscard]] std::unique_ptr<Command> space_command();
[[nodiscard]] std::unique_ptr<Command> train_command();
[[nodiscard]] std::unique_ptr<Command> tune_command();

}  // namespace portune::cli
