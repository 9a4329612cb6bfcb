#include "cli/output/tune_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/inactive.hpp"
#include "analysis/judge.hpp"
#include "cli/output/json_text.hpp"
#include "cli/output/messages.hpp"
#include "cli/output/search_endings.hpp"
#include "cli/output/standings_output.hpp"
#include "cli/output/wording.hpp"
#include "core/results/class_labels.hpp"
#include "core/support/file_io.hpp"
#include "core/workload/padding.hpp"
#include "orchestrator/cluster/stop_signal.hpp"

namespace portune::cli {
namespace {

namespace fs = std::filesystem;
using orchestrator::ClassProgress;
using orchestrator::TuneOutcome;

void print_time_spent(const TuneOutcome& outcome) {
  const Seconds total = outcome.starting + outcome.searching + outcome.racing + outcome.ending;
  print_progress(
      fmt::format("Took {}: {} to find devices, {} to search, {} for the finals, {} to finish\n",
                  to_text(total), to_text(outcome.starting), to_text(outcome.searching),
                  to_text(outcome.racing), to_text(outcome.ending)));
  for (const ClassProgress& progress : outcome.classes) {
    const std::uint64_t tried = progress.settled - progress.reused;
    if (tried > 0) {
      print_progress(fmt::format("  {}: {} tried, {:.3g} per second\n    {}\n", progress.label,
                                 tried, static_cast<double>(tried) / total.count(),
                                 costs_text(progress.costs)));
    }
  }
}

void print_reasons_to_stop(const TuneOutcome& outcome, const orchestrator::TuningPlan& plan) {
  const std::uint64_t space_size = plan.space.size();
  const char* remedy =
      orchestrator::separate_groups(plan.space, plan.search).empty() ? "--budget" : "--joint";
  for (const ClassProgress& progress : outcome.classes) {
    if (!progress.reason_to_stop.empty()) {
      print_progress(fmt::format(
          "The search on {} stopped after {} of {} configurations: {}. With {} it "
          "goes on.\n",
          progress.label, progress.settled, space_size, progress.reason_to_stop, remedy));
    } else if (progress.stops_itself && progress.settled == space_size && space_size > 1) {
      print_progress(
          fmt::format("The search on {} stopped because all {} configurations have been tried.\n",
                      progress.label, space_size));
    }
  }
}

/// Writes the sources and build logs into a folder beside the results.
void keep_builds(const TuneOutcome& outcome, const fs::path& output) {
  for (const auto& [team, files] : outcome.kept) {
    fs::path folder = fs::path(output) += ".kept";
    if (outcome.classes.size() > 1) {
      folder /= std::to_string(team);
    }
    for (const auto& [name, contents] : files) {
      fs::create_directories((folder / name).parent_path());
      write_file(folder / name, contents);
    }
    print_progress(fmt::format("The final source and the build log for {} are in {}\n",
                               outcome.classes[team].label, folder.string()));
  }
}

/// For a configuration that was run alone: its own results, not the file's winners. True if it
/// worked everywhere, within the limits.
bool print_own_results(const TuneOutcome& outcome, const Values& configuration,
                       const analysis::Goal& sought, bool json) {
  const Run& run = outcome.writer->run();
  const analysis::Goal goal = analysis::goal_for(run, outcome.problem, sought);
  const std::vector<std::string> labels = class_labels(run.classes());
  const ProblemRecord& problem = run.problems()[outcome.problem];
  Json entries = Json::array();
  bool all_valid = true;
  for (Row row = outcome.first_row; row < run.result_count(); ++row) {
    if (run.configuration(row) != configuration) {
      continue;
    }
    const std::string& device = labels[run.class_of(run.device(row))];
    const bool valid = run.status(row) == Status::ok;
    const Figures figures = goal.figures_in(configuration, run.result(row).measurement);
    const std::vector<std::string> breaches = goal.breaches(figures);
    all_valid = all_valid && valid && goal.allows(figures);
    entries.push_back({{"problem", problem.name},
                       {"device", device},
                       {"status", to_text(run.status(row))},
                       {"time_ms", run.time_ms(row)},
                       {"reason", run.reason(row)}});
    if (!goal.limits().empty()) {
      entries.back()["meets_limits"] = valid && goal.allows(figures);
    }
    for (const auto& [metric, value] : figures) {
      entries.back().emplace(metric, value);
    }
    if (!json) {
      fmt::print("{} on {}\n  {}\n  {}: {}{}{}\n", problem.name, device,
                 analysis::active_text(run, row), to_text(run.status(row)),
                 valid ? analysis::figures_text(figures) : run.reason(row),
                 breaches.empty() ? "" : ", which misses ", fmt::join(breaches, " and "));
    }
  }
  if (json) {
    fmt::print("{}\n", json_text(Json{{"results", entries}}));
  }
  return all_valid && !entries.empty();
}

/// The winner may come from an earlier session, and lie outside what `--set` leaves.
void note_best_pinned(const Run& run, const analysis::Standing& standing, const Space& pinned) {
  if (!standing.winner) {
    return;
  }
  const Values winner = run.configuration(standing.winner->row);
  if (pinned.find(winner) ||
      pinned.find(without_padding(run.problems()[standing.problem].parameters, winner))) {
    return;
  }
  std::vector<Row> rows = analysis::current_rows(run, standing.problem, standing.device_class);
  const analysis::Judge judge(run, standing.problem, standing.goal);
  std::erase_if(rows,
                [&](Row row) { return !judge.score(row) || !pinned.find(run.configuration(row)); });
  if (!rows.empty()) {
    const Row best = std::ranges::min(rows, {}, [&](Row row) { return judge.score(row); });
    print_note(
        fmt::format("the winner on {} does not match --set; of those that do, the {} is {} ({})",
                    class_labels(run.classes())[standing.device_class],
                    standing.goal.is_plain() ? "fastest" : "best", analysis::active_text(run, best),
                    analysis::figures_text(judge.timing(best).figures)));
  }
}

void note_outvoted_default(const analysis::Standing& standing) {
  const auto count = [&](Status status) {
    return standing.counts.at(static_cast<std::size_t>(status));
  };
  if (standing.winner && count(Status::wrong_result) > count(Status::ok)) {
    print_note(
        "most configurations are judged wrong, with the default as the reference; "
        "check that it is right");
  }
}

/// True if any class has a winner.
bool print_winners(const TuneOutcome& outcome, const orchestrator::TuningPlan& plan, bool json) {
  const Run& run = outcome.writer->run();
  const std::vector<analysis::Standing> standings = analysis::standings(run, outcome.problem);
  for (const analysis::Standing& standing : standings) {
    note_best_pinned(run, standing, plan.space);
    if (!plan.unreferenced.empty()) {
      note_outvoted_default(standing);
    }
  }
  print_tuned(run, standings, endings_of(outcome, plan.space.size()), json);
  return has_winner(standings);
}

/// Says why the class's work was cut short, and returns the status that this calls for.
Exit report_unfinished(const ClassProgress& progress) {
  print_error(fmt::format("no device is left for {}, after {} of {} configurations", progress.label,
                          progress.settled, progress.target));
  using Cause = worker::DeviceLost::Cause;
  const Cause cause = progress.loss ? progress.loss->cause : Cause::system;
  if (cause == Cause::system) {
    return Exit::system_failure;
  }
  return cause == Cause::bad_input ? Exit::bad_input : Exit::no_valid_result;
}

/// Says of each class that has run out of devices why its work is unfinished.
Exit report_lost_classes(const orchestrator::SessionOutcome& outcome) {
  Exit status = Exit::done;
  for (const ClassProgress& progress : outcome.classes) {
    if (!progress.complete && !progress.has_devices && orchestrator::stop_signal() == 0) {
      status = std::max(status, report_unfinished(progress));
    }
  }
  return status;
}

/// If a signal or the time limit has ended the work, says so and returns true.
bool report_interruption(bool out_of_time, const fs::path& output) {
  const bool stopped = orchestrator::stop_signal() != 0;
  if (stopped || out_of_time) {
    print_progress(fmt::format(
        "{}. The results so far are in {}, and the same command goes on from there.\n",
        stopped ? "Stopped by a signal" : "The time limit was reached", output.string()));
  }
  return stopped || out_of_time;
}

}  // namespace

Exit summarise(const TuneOutcome& outcome, const orchestrator::TuningPlan& plan,
               const fs::path& output, bool json) {
  print_reasons_to_stop(outcome, plan);
  print_time_spent(outcome);
  keep_builds(outcome, output);
  const bool valid = plan.alone
                         ? print_own_results(outcome, plan.space.at(0), plan.search.goal, json)
                         : print_winners(outcome, plan, json);
  std::fflush(stdout);

  const Exit status = report_lost_classes(outcome);
  report_interruption(outcome.out_of_time, output);
  return std::max(status, valid ? Exit::done : Exit::no_valid_result);
}

Exit summarise(const orchestrator::SizesOutcome& outcome, std::string_view noun,
               const std::filesystem::path& output, bool json) {
  const Run& run = outcome.writer->run();
  std::vector<analysis::Standing> all;
  std::vector<SearchEnding> endings;
  std::size_t unserved = 0;
  Exit status = Exit::done;
  for (const std::optional<orchestrator::SizeOutcome>& size : outcome.sizes) {
    if (!size) {
      ++unserved;
      continue;
    }
    const std::vector<analysis::Standing> standings = analysis::standings(run, size->problem);
    all.insert(all.end(), standings.begin(), standings.end());
    std::ranges::move(endings_of(*size, size->space_size), std::back_inserter(endings));
    unserved += has_winner(standings) ? 0U : 1U;
    status = std::max(status, report_lost_classes(*size));
  }
  print_tuned(run, all, endings, json);
  std::fflush(stdout);

  if (unserved > 0) {
    print_progress(
        fmt::format("No winner at {} of {}.\n", unserved, so_many(outcome.sizes.size(), noun)));
  }
  const bool was_cut_short = report_interruption(outcome.out_of_time, output);
  const bool has_failed = was_cut_short ? !has_winner(all) : unserved > 0;
  return std::max(status, has_failed ? Exit::no_valid_result : Exit::done);
}

Exit summarise(const orchestrator::CountingOutcome& outcome, const fs::path& output, bool json) {
  const auto [before, counted, failed, left] = outcome;
  if (json) {
    const Json counts = {
        {"counted_before", before}, {"counted", counted}, {"failed", failed}, {"left", left}};
    fmt::print("{}\n", json_text(counts));
  } else {
    fmt::print("{} holds the counts of {} of {}; {} new\n", output.string(), before + counted,
               so_many(before + counted + failed + left, "valid configuration"), counted);
  }
  return before + counted > 0 ? Exit::done : Exit::no_valid_result;
}

std::string costs_text(const worker::Costs& costs) {
  return fmt::format("compiling {} over all compilers, preparing {}, verifying {}, timing {}",
                     to_text(costs.compiling), to_text(costs.preparing), to_text(costs.verifying),
                     to_text(costs.timing));
}

}  // namespace portune::cli
