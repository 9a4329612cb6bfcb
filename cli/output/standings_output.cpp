#include "cli/output/standings_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "analysis/failures.hpp"
#include "analysis/front.hpp"
#include "analysis/heats.hpp"
#include "analysis/history.hpp"
#include "analysis/inactive.hpp"
#include "analysis/sizes.hpp"
#include "analysis/stage_times.hpp"
#include "analysis/verification.hpp"
#include "cli/output/size_table.hpp"
#include "cli/output/standings_json.hpp"
#include "cli/output/wording.hpp"
#include "core/results/class_labels.hpp"
#include "core/support/text.hpp"

namespace portune::cli {
namespace {

using analysis::figures_text;
using analysis::InactiveParameters;
using analysis::quantity_text;
using analysis::Standing;
using analysis::Timing;

/// With fewer, an interval is just the samples' range.
constexpr std::size_t samples_for_confidence = 6;

/// The ends of an interval, without their unit if they share it.
std::string ends_text(const Interval& interval_ms) {
  const std::string low = readable_time(interval_ms.low);
  const std::string high = readable_time(interval_ms.high);
  const bool is_alike = split(low, ' ').back() == split(high, ' ').back();
  return is_alike ? fmt::format("{} to {}", split(low, ' ').front(), split(high, ' ').front())
                  : fmt::format("{} to {}", low, high);
}

std::string configuration_text(const InactiveParameters& rules, Row row) {
  const std::string text = rules.active_text(row);
  return text.empty() ? "(no parameters)" : text;
}

std::string time_text(const Run& run, const Timing& timing) {
  const std::size_t heats =
      analysis::is_heat(run, timing.row) ? analysis::heats_like(run, timing.row).size() : 0;
  const std::size_t samples = heats > 1 ? heats : run.samples_ms(timing.row).size();
  if (!timing.interval_ms || samples == 1) {
    return readable_time(timing.time_ms);
  }
  return fmt::format("{} ({} {}, {} {})", readable_time(timing.time_ms),
                     samples < samples_for_confidence ? "range" : "95% interval",
                     ends_text(*timing.interval_ms), samples, heats > 1 ? "heats" : "samples");
}

/// Empty if there is only a time.
std::string other_figures_text(Figures figures) {
  figures.erase(metric::time);
  return figures_text(figures);
}

std::string throughput_text(const Work& work, const Timing& timing) {
  const double seconds = timing.time_ms / 1e3;
  return fmt::format("{}, {:.2f} GB/s", quantity_text(work.unit + "/s", work.amount / seconds),
                     work.bytes / seconds / 1e9);
}

std::string gain_text(const Standing& standing, const Timing& winner) {
  if (standing.default_status && !standing.default_timing) {
    return fmt::format("unknown; the default has no time ({})", to_text(*standing.default_status));
  }
  const std::string& objective = standing.goal.objective();
  if (standing.default_timing && !standing.default_timing->figures.contains(objective)) {
    return fmt::format("unknown; the default has no {}", objective);
  }
  if (!standing.default_timing) {
    return "unknown; no default was timed";
  }
  if (!standing.gain) {
    return fmt::format("no ratio; the default has {}",
                       quantity_text(objective, standing.default_timing->figures.at(objective)));
  }
  if (standing.default_timing->row == winner.row) {
    return "none; the default is the best";
  }
  const std::optional<Interval>& interval = standing.gain->interval;
  const Figures& usual = standing.default_timing->figures;
  return fmt::format(
      "{:.2f}x{} over the default's {}{}", standing.gain->factor,
      interval ? fmt::format(" ({:.2f} to {:.2f})", interval->low, interval->high) : "",
      quantity_text(objective, usual.at(objective)),
      standing.goal.breaches(usual).empty() ? "" : ", which breaks a limit");
}

std::string counts_text(const Standing& standing) {
  std::vector<std::string> parts;
  for (std::size_t status = 0; status < status_count; ++status) {
    if (const std::size_t count = standing.counts.at(status); count > 0) {
      parts.push_back(fmt::format("{} {}", count, to_text(static_cast<Status>(status))));
    }
  }
  if (parts.empty()) {
    return "nothing";
  }
  const std::size_t metered = standing.metered.size();
  return fmt::format("{}{}", fmt::join(parts, ", "),
                     metered > 0 ? fmt::format("; energy read for {}", metered) : "");
}

void print_field(std::string_view label, std::string_view text) {
  fmt::print("  {:<10} {}\n", label, text);
}

/// Each text with its configuration, which begin in one column.
void print_aligned(std::string_view label,
                   std::span<const std::pair<std::string, std::string>> lines) {
  std::size_t width = 0;
  for (const auto& [figures, configuration] : lines) {
    width = std::max(width, figures.size());
  }
  for (const auto& [figures, configuration] : lines) {
    print_field(std::exchange(label, ""), fmt::format("{:<{}}  {}", figures, width, configuration));
  }
}

void print_finalists(const Run& run, const InactiveParameters& rules,
                     std::span<const Timing> finalists) {
  std::vector<std::pair<std::string, std::string>> lines;
  for (const Timing& finalist : finalists) {
    const std::string others = other_figures_text(finalist.figures);
    lines.emplace_back(time_text(run, finalist) + (others.empty() ? "" : ", " + others),
                       configuration_text(rules, finalist.row));
  }
  print_aligned("finalists", lines);
}

void print_front(const Run& run, const Standing& standing) {
  const InactiveParameters rules(run, standing.problem);
  std::vector<std::pair<std::string, std::string>> lines;
  for (const Timing& timing : analysis::pareto_front(standing.metered)) {
    const bool is_allowed = standing.goal.breaches(timing.figures).empty();
    lines.emplace_back(figures_text(timing.figures), configuration_text(rules, timing.row) +
                                                         (is_allowed ? "" : "  (breaks a limit)"));
  }
  print_aligned("front", lines);
}

std::string verification_text(const std::string& against) {
  switch (analysis::verification_of(against)) {
    case analysis::Verification::unrecorded:
      return "no";
    case analysis::Verification::none:
      return "not by portune: no output is compared";
    default:
      return "against " + against;
  }
}

/// A winner must not hide that other configurations of its kernel are wrong.
void print_first_wrong(const Run& run, const Standing& standing, const InactiveParameters& rules) {
  if (standing.counts[static_cast<std::size_t>(Status::wrong_result)] == 0) {
    return;
  }
  for (const Row row : analysis::current_rows(run, standing.problem, standing.device_class)) {
    if (run.status(row) == Status::wrong_result) {
      print_field("wrong", configuration_text(rules, row));
      print_field("", split(run.reason(row), '\n').front());
      return;
    }
  }
}

void print_winner(const Run& run, const Standing& standing, const Timing& winner) {
  const InactiveParameters rules(run, standing.problem);
  print_field("best", configuration_text(rules, winner.row));
  if (const auto inactive = rules.names_in(winner.row); !inactive.empty()) {
    print_field("inactive", fmt::format("{}", fmt::join(inactive, ", ")));
  }
  if (standing.how_to_apply) {
    print_field("padding", *standing.how_to_apply);
  }
  print_field("time", time_text(run, winner) +
                          (standing.confirmed ? "" : ", not confirmed in a final round"));
  std::string_view label = "launches";
  for (const auto& [stage, time_ms] : analysis::stage_times(run, winner.row)) {
    print_field(std::exchange(label, ""), fmt::format("{}  {}", readable_time(time_ms), stage));
  }
  Figures measured = winner.figures;
  if (const std::string& objective = standing.goal.objective();
      objective != metric::time && winner.objective_interval) {
    print_field("objective",
                fmt::format("{} ({} to {})", quantity_text(objective, winner.figures.at(objective)),
                            quantity_text(objective, winner.objective_interval->low),
                            quantity_text(objective, winner.objective_interval->high)));
    measured.erase(objective);
  }
  if (const std::string others = other_figures_text(measured); !others.empty()) {
    print_field("measured", others);
  }
  if (const std::optional<Work>& work = run.problems()[standing.problem].work) {
    print_field("throughput", throughput_text(*work, winner));
  }
  print_field("gain", gain_text(standing, winner));
  print_field("verified", verification_text(standing.verified_against));
  print_field("tried", counts_text(standing));
  print_first_wrong(run, standing, rules);
  if (standing.finalists.size() > 1) {
    print_finalists(run, rules, standing.finalists);
  }
}

void print_unmet_goal(const Run& run, const Standing& standing) {
  if (standing.nearest_miss) {
    print_field("best", "nothing meets the limits");
    print_field("nearest", miss_text(run, standing.goal, *standing.nearest_miss));
  } else {
    print_field("best", fmt::format("unknown; no valid result has {}",
                                    fmt::join(standing.goal.metrics(), " and ")));
  }
  print_field("tried", counts_text(standing));
}

void print_no_winner(const Run& run, const Standing& standing) {
  if (standing.counts[static_cast<std::size_t>(Status::ok)] > 0 && !standing.goal.is_plain()) {
    print_unmet_goal(run, standing);
    return;
  }
  print_field("best", "no valid result");
  print_field("tried", counts_text(standing));
  const std::string failure =
      analysis::common_failure(run, standing.problem, standing.device_class);
  for (const std::string_view line : split(failure, '\n')) {
    if (!line.empty()) {
      fmt::print("  {}\n", line);
    }
  }
}

}  // namespace

void print_standings(const Run& run, std::span<const Standing> standings, bool json) {
  if (json) {
    fmt::print("{}\n", standings_json(run, standings));
    return;
  }
  if (differ_in_size(run, standings)) {
    print_size_table(run, standings);
    return;
  }
  if (standings.empty()) {
    fmt::print("No results.\n");
  }
  const std::vector<std::string> labels = class_labels(run.classes());
  std::string_view gap;
  for (const Standing& standing : standings) {
    fmt::print("{}{} on {}\n", std::exchange(gap, "\n"),
               analysis::problem_label(run, standing.problem), labels[standing.device_class]);
    if (!standing.goal.is_plain()) {
      print_field("goal", standing.goal.text());
    }
    if (standing.winner) {
      print_winner(run, standing, *standing.winner);
    } else {
      print_no_winner(run, standing);
    }
    if (standing.metered.size() > 1) {
      print_front(run, standing);
    }
  }
}

std::string miss_text(const Run& run, const analysis::Goal& goal, const Timing& miss) {
  return fmt::format("{} ({}), which misses {}",
                     configuration_text({run, run.problem(miss.row)}, miss.row),
                     figures_text(miss.figures), fmt::join(goal.breaches(miss.figures), " and "));
}

bool has_winner(std::span<const Standing> standings) {
  return std::ranges::any_of(standings,
                             [](const Standing& standing) { return standing.winner.has_value(); });
}

}  // namespace portune::cli
