#include "cli/output/bench_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace portune::cli {
namespace {

using analysis::Comparison;
using analysis::Verdict;

std::string evidence_of(const Comparison& comparison) {
  const analysis::Slowdown& slowdown = comparison.slowdown.value();
  std::string text = fmt::format("{:.3f}x the baseline's time", slowdown.ratio);
  if (slowdown.interval) {
    text += fmt::format(" ({:.3f} to {:.3f}; the limit is {:.4g})", slowdown.interval->low,
                        slowdown.interval->high, 1 + comparison.threshold);
  }
  return text;
}

std::string doubt_about(const Comparison& comparison) {
  const std::optional<Interval>& interval = comparison.slowdown.value().interval;
  if (!interval) {
    return "too few heats to tell";
  }
  const double limit = 1 + comparison.threshold;
  if (interval->high / interval->low > limit) {
    return "too noisy to tell";
  }
  return interval->low > limit ? "too noisy to tell, as the rechecks do not confirm it"
                               : "too close to the limit to tell";
}

std::string judgement_of(const Comparison& comparison) {
  switch (comparison.verdict) {
    case Verdict::steady:
    case Verdict::faster:
      return fmt::format("{}: {}", to_text(comparison.verdict), evidence_of(comparison));
    case Verdict::slower:
      return "REGRESSION, measured twice: " + evidence_of(comparison);
    case Verdict::suspect:
      return "looks slower, but was not measured again: " + evidence_of(comparison);
    case Verdict::inconclusive:
      return fmt::format("{}: {}", doubt_about(comparison), evidence_of(comparison));
    case Verdict::failing:
      return "FAILING: tonight's winner takes " + evidence_of(comparison);
    case Verdict::broken:
      return "BROKEN: no configuration works";
    case Verdict::missing:
      return comparison.is_class_missing ? "missing: this device class is absent tonight"
                                         : "missing: no result tonight";
    case Verdict::no_baseline:
      break;
  }
  return "nothing to compare with";
}

}  // namespace

bool is_failure(Verdict verdict) {
  return verdict == Verdict::slower || verdict == Verdict::failing || verdict == Verdict::broken;
}

bool has_failed(const orchestrator::NightOutcome& outcome) {
  return !outcome.troubles.empty() || std::ranges::any_of(outcome.reviews, [](const auto& review) {
    return std::ranges::any_of(review.comparisons, is_failure, &Comparison::verdict);
  });
}

std::string finding_of(const Comparison& comparison) {
  std::string text = judgement_of(comparison);
  for (const std::string& failure : comparison.failures) {
    text += "; " + failure;
  }
  if (!comparison.changes.empty()) {
    text += fmt::format(". Changed: {}", fmt::join(comparison.changes, "; "));
  } else if (comparison.verdict == Verdict::slower) {
    text += ". Neither the source nor the driver has changed";
  }
  return text;
}

std::vector<std::string> missing_classes(const orchestrator::Review& review) {
  std::set<std::string> labels;
  for (const Comparison& comparison : review.comparisons) {
    if (comparison.is_class_missing) {
      labels.insert(comparison.device);
    }
  }
  return {labels.begin(), labels.end()};
}

}  // namespace portune::cli
