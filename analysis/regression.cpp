#include "analysis/regression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <span>
#include <utility>

#include "analysis/changes.hpp"
#include "analysis/heats.hpp"
#include "analysis/history.hpp"
#include "analysis/inactive.hpp"
#include "analysis/sizes.hpp"
#include "analysis/versions.hpp"
#include "core/results/class_labels.hpp"
#include "core/support/text.hpp"

namespace portune::analysis {
namespace {

double threshold_of(const Run& run, ProblemId problem) {
  double threshold = default_threshold;
  for (const SessionRecord& session : run.sessions()) {
    if (const auto entry = session.files.find(threshold_file);
        session.problem == problem && entry != session.files.end()) {
      threshold = parse_number<double>(entry->second).value_or(threshold);
    }
  }
  return threshold;
}

/// Leaves out those that were too short for the device's clock.
Heats samples_of(const Run& run, std::span<const Row> rows) {
  Heats heats;
  for (const Row row : rows) {
    if (const std::span<const double> samples = run.samples_ms(row);
        !samples.empty() && std::ranges::min(samples) > 0) {
      heats.push_back(samples);
    }
  }
  return heats;
}

double width_of(const Interval& interval) { return interval.high / interval.low; }

/// A few heats can understate the noise of a busy machine, so a change must also exceed the
/// interval's own width. That is capped, since a gross change often makes the times vary more too.
double least_change(const Interval& interval, double limit) {
  constexpr double gross_change = 1.5;
  return std::max(limit, std::min(width_of(interval), gross_change));
}

bool is_beyond(const Slowdown& slowdown, double limit) {
  const std::optional<Interval>& interval = slowdown.interval;
  return interval && interval->low > least_change(*interval, limit);
}

Verdict verdict_on(const Slowdown& all, const Heats& rechecks, const Heats& before, double limit) {
  if (!all.interval) {
    return Verdict::inconclusive;
  }
  if (1 / all.interval->high > least_change(*all.interval, limit)) {
    return Verdict::faster;
  }
  if (all.interval->high <= limit && width_of(*all.interval) <= limit * limit) {
    return Verdict::steady;
  }
  if (rechecks.size() < fewest_heats) {
    return is_beyond(all, limit) ? Verdict::suspect : Verdict::inconclusive;
  }
  return is_beyond(all, limit) && is_beyond(slowdown(rechecks, before), limit)
             ? Verdict::slower
             : Verdict::inconclusive;
}

bool is_comparable(const ProblemRecord& before, const ProblemRecord& now) {
  return before.sizes == now.sizes &&
         std::ranges::count(differences(before, now), "measuring method") == 0;
}

class Comparer {
 public:
  Comparer(const Run& tonight, const Run& baseline)
      : m_tonight(tonight),
        m_baseline(baseline),
        m_labels(class_labels(tonight.classes())),
        m_earlier(standings(baseline, Goal())) {}

  [[nodiscard]] Comparison compare(const Standing& now) {
    Comparison comparison{.problem = m_tonight.problems()[now.problem].name,
                          .device = m_labels[now.device_class],
                          .tonight = now,
                          .baseline = find_earlier(now),
                          .threshold = threshold_of(m_tonight, now.problem)};
    if (comparison.baseline) {
      m_matched.emplace(comparison.baseline->problem, comparison.baseline->device_class);
      comparison.changes = changes(*comparison.baseline, now);
    }
    if (!now.winner) {
      comparison.verdict = tried(now) > 0 ? Verdict::broken : Verdict::missing;
    } else if (const std::optional<Standing>& before = comparison.baseline;
               before && before->winner && before->winner->time_ms > 0 &&
               is_comparable(m_baseline.problems()[before->problem],
                             m_tonight.problems()[now.problem])) {
      judge(comparison, *before->winner, *now.winner);
      comparison.failures = new_failures(*before, before->winner->row, now);
      if (!comparison.failures.empty() && comparison.verdict != Verdict::slower) {
        comparison.verdict = Verdict::failing;
      }
    }
    return comparison;
  }

  /// The baseline's standings that `compare` has not used.
  void add_missing(std::vector<Comparison>& comparisons) const {
    const std::vector<std::string> labels = class_labels(m_baseline.classes());
    std::vector<ClassId> all(labels.size());
    std::iota(all.begin(), all.end(), 0);
    std::set<std::optional<ClassId>> present;
    for (ClassId id = 0; id < m_tonight.classes().size(); ++id) {
      present.insert(predecessor(m_tonight, id, m_baseline, all));
    }
    for (const Standing& before : m_earlier) {
      if (!m_matched.contains({before.problem, before.device_class})) {
        comparisons.push_back({.problem = m_baseline.problems()[before.problem].name,
                               .device = labels[before.device_class],
                               .verdict = Verdict::missing,
                               .baseline = before,
                               .is_class_missing = !present.contains(before.device_class)});
      }
    }
  }

 private:
  [[nodiscard]] std::optional<Standing> find_earlier(const Standing& now) const {
    const std::optional<ProblemId> version =
        counterpart(m_baseline, m_tonight.problems()[now.problem]);
    if (!version) {
      return std::nullopt;
    }
    const std::optional<ClassId> match =
        predecessor(m_tonight, now.device_class, m_baseline, classes_of(m_baseline, *version));
    return match ? std::optional(standing_on(m_baseline, *version, *match, Goal())) : std::nullopt;
  }

  [[nodiscard]] std::vector<std::string> changes(const Standing& before,
                                                 const Standing& now) const {
    const ProblemRecord& old_problem = m_baseline.problems()[before.problem];
    const ProblemRecord& new_problem = m_tonight.problems()[now.problem];
    std::vector<std::string> all = differences(old_problem, new_problem);
    std::ranges::move(differences(m_baseline.classes()[before.device_class],
                                  m_tonight.classes()[now.device_class]),
                      std::back_inserter(all));
    const auto note = [&](std::string_view name, const std::string& was, const std::string& is) {
      if (was != is) {
        all.push_back(fmt::format("{} {}, now {}", name, was, is));
      }
    };
    note("portune", latest_session(m_baseline, before.problem).version,
         latest_session(m_tonight, now.problem).version);
    if (before.winner && now.winner) {
      note("host", m_baseline.devices()[m_baseline.device(before.winner->row)].host,
           m_tonight.devices()[m_tonight.device(now.winner->row)].host);
    }
    return all;
  }

  [[nodiscard]] std::vector<std::string> new_failures(const Standing& before, Row old_winner,
                                                      const Standing& now) const {
    const std::vector<std::string>& names = m_tonight.problems()[now.problem].parameters;
    const Values& defaults = latest_session(m_tonight, now.problem).default_configuration;
    const auto as_tonight = [&](Row row) { return carried_over(m_baseline, row, names, defaults); };
    const auto is_working_default = [&](Row row) {
      return m_baseline.status(row) == Status::ok && as_tonight(row) == defaults;
    };
    const std::optional<Values> winner = as_tonight(old_winner);
    std::vector<std::string> failures;
    for (const History& history : allowed_histories(m_tonight, now.problem, now.device_class)) {
      const Row row = history.current;
      if (m_tonight.status(row) == Status::ok) {
        continue;
      }
      const Values configuration = m_tonight.configuration(row);
      const bool has_won = configuration == winner;
      if (has_won ||
          (configuration == defaults &&
           std::ranges::any_of(current_rows(m_baseline, before.problem, before.device_class),
                               is_working_default))) {
        const std::string& reason = m_tonight.reason(row);
        failures.push_back(fmt::format(
            "{} ({}) now fails with {}{}{}", has_won ? "the earlier winner" : "the default",
            active_text(m_tonight, row), portune::to_text(m_tonight.status(row)),
            reason.empty() ? "" : ": ", reason.substr(0, reason.find('\n'))));
      }
    }
    if (const std::vector<std::string> outputs =
            changed_outputs(m_baseline, old_winner, m_tonight, now.winner.value().row);
        !outputs.empty()) {
      failures.push_back(
          fmt::format("for the same data, every configuration now gives other values in {} (if "
                      "that is meant, make tonight the baseline)",
                      fmt::join(outputs, ", ")));
    }
    return failures;
  }

  void judge(Comparison& comparison, const Timing& before, const Timing& now) const {
    std::vector<Row> rows = heats_like(m_tonight, now.row);
    const Heats later = samples_of(m_tonight, rows);
    const Heats earlier = samples_of(m_baseline, heats_like(m_baseline, before.row));
    std::erase_if(rows, [&](Row row) { return !is_recheck(m_tonight, row); });
    const Slowdown all = later.empty() || earlier.empty() ? Slowdown{now.time_ms / before.time_ms}
                                                          : slowdown(later, earlier);
    comparison.slowdown = all;
    comparison.verdict =
        verdict_on(all, samples_of(m_tonight, rows), earlier, 1 + comparison.threshold);
  }

  const Run& m_tonight;
  const Run& m_baseline;
  std::vector<std::string> m_labels;
  std::vector<Standing> m_earlier;
  std::set<std::pair<ProblemId, ClassId>> m_matched;
};

}  // namespace

std::string_view to_text(Verdict verdict) {
  constexpr std::array<std::string_view, 9> names = {"steady",  "faster",       "slower",
                                                     "suspect", "inconclusive", "failing",
                                                     "broken",  "missing",      "no_baseline"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::vector<Comparison> compare(const Run& tonight, const Run& baseline) {
  Comparer comparer(tonight, baseline);
  std::vector<Comparison> comparisons;
  for (const Standing& standing : standings(tonight, Goal())) {
    comparisons.push_back(comparer.compare(standing));
  }
  comparer.add_missing(comparisons);
  return comparisons;
}

std::optional<Standing> standing_before(const Run& baseline, std::string_view problem,
                                        const DeviceRecord& device) {
  const std::optional<ProblemId> version = current_version(baseline, problem);
  if (!version) {
    return std::nullopt;
  }
  const std::optional<ClassId> match =
      predecessor(device, baseline, classes_of(baseline, *version));
  if (!match) {
    return std::nullopt;
  }
  return standing_on(baseline, *version, *match, Goal());
}

}  // namespace portune::analysis
