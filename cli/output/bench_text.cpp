#include <fmt/format.h>

#include <map>

#include "analysis/failures.hpp"
#include "analysis/inactive.hpp"
#include "analysis/suite_summary.hpp"
#include "analysis/verification.hpp"
#include "cli/output/bench_findings.hpp"
#include "cli/output/bench_output.hpp"
#include "cli/output/wording.hpp"
#include "core/results/class_labels.hpp"
#include "core/support/text.hpp"

namespace portune::cli {
namespace {

using analysis::Portability;
using analysis::Standing;
using analysis::Transfer;
using analysis::Verdict;

std::string standing_text(const Run& run, const Standing& standing) {
  if (!standing.winner) {
    std::string text = "no valid result\n";
    const std::string failure =
        analysis::common_failure(run, standing.problem, standing.device_class);
    for (const std::string_view line : split(failure, '\n')) {
      text += line.empty() ? "" : fmt::format("      {}\n", line);
    }
    return text;
  }
  std::string text = "tuned " + readable_time(standing.winner->time_ms);
  if (standing.default_timing && standing.gain) {
    text += fmt::format(", default {}, gain {:.2f}x",
                        readable_time(standing.default_timing->time_ms), standing.gain->factor);
  } else if (standing.default_status) {
    text += fmt::format(", default {}", to_text(*standing.default_status));
  }
  text += fmt::format("\n      {}\n", analysis::active_text(run, standing.winner->row));
  if (analysis::verification_of(standing.verified_against) ==
      analysis::Verification::against_defaults) {
    text += "      no reference: an edit that breaks every configuration alike may pass\n";
  }
  return text;
}

std::string matrix_row(std::string_view name, const std::optional<Transfer>& transfer) {
  if (!transfer) {
    return "";
  }
  std::string text = fmt::format("  {:<16}", name);
  for (const std::optional<analysis::Efficiency>& cell : transfer->efficiencies) {
    const bool works = cell && cell->value > 0;
    text += fmt::format("{:>7}",
                        works ? fmt::format("{:.0f}%", 100 * cell->value) : (cell ? "fails" : "?"));
  }
  return fmt::format("{}{:>7}\n", text,
                     transfer->score ? fmt::format("{:.2f}", *transfer->score) : "?");
}

std::string matrix_text(const Run& run, const Portability& portability) {
  std::string header = fmt::format("  {:<16}", "efficiency on");
  std::string rows;
  for (std::size_t i = 0; i < portability.classes.size(); ++i) {
    header += fmt::format("{:>7}", fmt::format("[{}]", i + 1));
    rows += matrix_row(fmt::format("winner of [{}]", i + 1), portability.winners[i]);
  }
  return fmt::format(
      "{}{:>7}\n{}{}{}  {}\n", header, "score", rows,
      matrix_row("default", portability.default_configuration),
      matrix_row("best single", portability.best_single),
      portability.best_single
          ? "best single configuration: " + analysis::InactiveParameters(run, portability.problem)
                                                .active_text(portability.best_single->configuration)
          : "no configuration is known to work on all classes");
}

std::string problem_text(const Run& run, const Portability& portability) {
  const std::vector<std::string> labels = class_labels(run.classes());
  std::string text = run.problems()[portability.problem].name + '\n';
  std::size_t number = 0;
  for (const Standing& standing : analysis::standings(run, portability.problem)) {
    text += fmt::format("  [{}] {}: {}", ++number, labels[standing.device_class],
                        standing_text(run, standing));
  }
  return number > 1 ? text + matrix_text(run, portability) : text;
}

std::string score_text(std::string_view subject, const std::optional<analysis::SuiteScore>& score) {
  if (!score) {
    return "";
  }
  std::string text = fmt::format("  portability score of {}: {:.2f} over {}", subject,
                                 score->value(), so_many(score->problems, "workload"));
  if (score->failing > 0 && score->without_failing) {
    text += fmt::format("; {:.2f} without the {} that cannot run everywhere",
                        *score->without_failing, score->failing);
  }
  return text + '\n';
}

/// Empty if no figure is known.
std::string suite_text(const Run& run, const analysis::SuiteSummary& summary) {
  const std::vector<std::string> labels = class_labels(run.classes());
  std::string text;
  for (const auto& [device_class, gain] : summary.gain_by_class) {
    text += fmt::format("  {}: gain {:.2f}x, the geometric mean of {}\n", labels[device_class],
                        gain.factor, so_many(gain.count, "workload"));
  }
  text += score_text("the best single configurations", summary.best_single) +
          score_text("the defaults", summary.default_configuration);
  return text.empty() ? "" : "Over the suite\n" + text;
}

std::string review_text(const std::string& baseline, const orchestrator::Review& review) {
  std::string text = fmt::format("Against {}\n", baseline);
  for (const std::string& label : missing_classes(review)) {
    text += fmt::format("  the device class {} is missing tonight\n", label);
  }
  std::map<Verdict, std::size_t> counts;
  for (const analysis::Comparison& comparison : review.comparisons) {
    ++counts[comparison.verdict];
    if (!comparison.is_class_missing) {
      text += fmt::format("  {} on {}: {}\n", comparison.problem, comparison.device,
                          finding_of(comparison));
    }
  }
  std::vector<std::string> totals;
  totals.reserve(counts.size());
  for (const auto& [verdict, count] : counts) {
    totals.push_back(fmt::format("{} {}", count, to_text(verdict)));
  }
  text += fmt::format("  In all: {}\n", fmt::join(totals, ", "));
  if (counts.contains(Verdict::inconclusive) || counts.contains(Verdict::suspect)) {
    text += "  A regression is not ruled out where this night could not tell.\n";
  }
  return text;
}

}  // namespace

std::string night_text(const orchestrator::NightOutcome& outcome) {
  const Run& run = outcome.writer->run();
  const std::vector<Portability> portabilities = analysis::portability(run);
  std::vector<std::string> blocks;
  blocks.reserve(portabilities.size());
  for (const Portability& portability : portabilities) {
    blocks.push_back(problem_text(run, portability));
  }
  if (portabilities.size() > 1) {
    blocks.push_back(suite_text(run, analysis::summarise(analysis::standings(run), portabilities)));
    std::erase(blocks, "");
  }
  for (const orchestrator::Review& review : outcome.reviews) {
    if (review.baseline) {
      blocks.push_back(review_text(*review.baseline, review));
    }
  }
  for (const auto& [problem, reason] : outcome.troubles) {
    blocks.push_back(fmt::format("{} FAILED: {}\n", problem, reason));
  }
  return fmt::to_string(fmt::join(blocks, "\n"));
}

}  // namespace portune::cli
