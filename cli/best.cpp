#include "analysis/standings.hpp"
#include "cli/commands.hpp"
#include "cli/standings_output.hpp"
#include "store/data.hpp"

namespace portune::cli {
namespace {

class Best final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "best",
            .summary = "Show the fastest correct configuration on each class of device",
            .example = "portune best blur.h5"};
  }

  void declare(Arguments& arguments) override {
    arguments.positional("DATA", m_data, "A results file, finished or still being written");
    arguments.flag("--json", m_json, "Print the result as JSON");
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    const Run results = store::read_data(m_data);
    const std::vector<analysis::Standing> standings = analysis::standings(results);
    print_standings(results, standings, m_json);
    return has_winner(standings) ? Exit::done : Exit::no_valid_result;
  }

 private:
  std::string m_data;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> best_command() { return std::make_unique<Best>(); }

}  // namespace portune::cli
