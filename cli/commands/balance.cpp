#include "cli/arguments/shared_flags.hpp"
#include "cli/arguments/split_arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/messages.hpp"
#include "cli/output/split_output.hpp"

namespace portune::cli {
namespace {

class Balance final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "balance",
            .summary = "Say how to split a job across devices and nodes, and how long it will take",
            .example = "portune balance rodinia/hotspot --tuned hotspot.h5 --size large"};
  }

  void declare(Arguments& arguments) override {
    m_split.declare(arguments);
    arguments.choice("--plan-for", {"auto", "here", "file"}, m_venue,
                     "Whose devices to plan for: the ranks', or those of the model or else of the "
                     "results. auto takes the file's on a lone rank that lacks them");
    declare_json(arguments, m_json);
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    using namespace orchestrator;
    return m_split.run([&](SplitOptions options, Cluster& cluster) {
      if (options.tuned.empty() && !options.model && !options.pilot) {
        throw InputError("balance needs speeds: give --tuned RUN.h5, --model MODEL.h5 or --pilot");
      }
      if (m_venue != "here") {
        options.venue = m_venue == "file" ? Venue::file : Venue::automatic;
      }
      if (options.pilot && options.venue == Venue::file) {
        throw InputError(
            "--pilot does not go with --plan-for file, since it runs on the devices at hand; leave "
            "out one of them");
      }
      const SplitSources sources = read_sources(options, print_note);
      const SplitPlan plan = plan_split(options, sources, Purpose::advice, cluster,
                                        cluster.take_inventories(), print_note);
      (m_json ? print_split_plan_json : print_split_plan)(plan, sources.problem.space.definition());
      return Exit::done;
    });
  }

 private:
  SplitArguments m_split;
  std::string m_venue = "auto";
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> balance_command() { return std::make_unique<Balance>(); }

}  // namespace portune::cli
