// What a search looks for: the least or the most of one metric, within limits on any.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/metrics/derived_metrics.hpp"
#include "core/metrics/names.hpp"

namespace portune::analysis {

/// A metric is a time, a counter, or derived from those. These are the times that every result has
/// and a goal can name.
[[nodiscard]] std::vector<std::string> time_metrics();
/// Whether it takes a reading of the energy sensor.
[[nodiscard]] bool is_metered(std::string_view metric);
/// Whether it is a time of some kind, and so as noisy as its samples.
[[nodiscard]] bool is_timed(std::string_view metric);
/// "0.1250 J", "64 registers".
[[nodiscard]] std::string quantity_text(std::string_view metric, double value);

/// "1.500 ms, 0.3000 J", with the time first.
[[nodiscard]] std::string figures_text(const Figures& figures);

struct Limit {
  enum class Relation : std::uint8_t { at_most, at_least, below, above };

  std::string metric;
  Relation relation = Relation::at_most;
  double bound = 0;

  /// Throws InputError.
  [[nodiscard]] static Limit parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  /// How far beyond the bound `value` is, as a share of the bound. It is 0 only within the limit.
  [[nodiscard]] double excess(double value) const;

  bool operator==(const Limit&) const = default;
};

/// How well a configuration serves a goal. Less is better, so meeting the limits comes first.
struct Merit {
  /// Added up over the limits.
  double excess = 0;
  /// As a score (analysis/score.hpp).
  double objective = 0;

  [[nodiscard]] bool meets_limits() const { return excess == 0; }
  std::partial_ordering operator<=>(const Merit&) const = default;
};

class Goal {
 public:
  /// The least time.
  Goal() = default;
  /// From the values of `--objective` and `--limit`. Throws InputError if one is malformed.
  Goal(const std::optional<std::string>& objective, std::span<const std::string> limits);

  /// The same, where names mean what `derived` makes of them.
  [[nodiscard]] Goal with(DerivedMetrics derived) const;
  [[nodiscard]] const DerivedMetrics& derived() const { return m_derived; }

  /// The metric to minimise or maximise.
  [[nodiscard]] const std::string& objective() const { return m_objective; }
  [[nodiscard]] bool maximises() const { return m_maximises; }
  /// As `--objective` takes it.
  [[nodiscard]] std::string objective_text() const;
  [[nodiscard]] std::span<const Limit> limits() const { return m_limits; }
  [[nodiscard]] std::vector<std::string> limit_texts() const;
  /// Those of the objective and the limits, each once.
  [[nodiscard]] std::vector<std::string> metrics() const;
  /// "least energy_j with time_ms<=2".
  [[nodiscard]] std::string text() const;

  /// The measured quantities that it depends on.
  [[nodiscard]] const std::set<std::string>& inputs() const { return m_sources.measured; }

  /// Whether it is just the least time.
  [[nodiscard]] bool is_plain() const {
    return m_limits.empty() && m_objective == metric::time && !m_maximises;
  }
  [[nodiscard]] bool needs_meter() const;
  [[nodiscard]] bool has_metered_objective() const;
  /// The most inclusive one that it depends on, or else the kernels'.
  [[nodiscard]] Timer timer() const;
  /// Whether the objective gets worse as that time grows, and depends on nothing else.
  [[nodiscard]] bool follows_timer() const { return m_follows_timer; }
  /// Whether both objectives put configurations in the same order.
  [[nodiscard]] bool ranks_like(const Goal& other) const;
  /// For the user, if a rate is minimised, which is seldom meant.
  [[nodiscard]] std::optional<std::string> caution(std::span<const Value> configuration) const;
  /// Throws InputError, with a suggestion, if one of its metrics is not among `known`. `holder`
  /// names what has those.
  void require_metrics(std::span<const std::string> known, std::string_view holder) const;

  /// Its inputs, every derived metric, and time, energy and power in any case.
  [[nodiscard]] Figures figures_in(std::span<const Value> configuration,
                                   const Measurement& measurement) const;
  /// The score (analysis/score.hpp) for a value of the objective, and the other way round.
  [[nodiscard]] double oriented(double value) const { return m_maximises ? -value : value; }
  /// They must have the objective.
  [[nodiscard]] double score_of(const Figures& figures) const {
    return oriented(figures.at(m_objective));
  }
  /// Positive and rising with the score, for those who take ratios and logarithms. For a positive
  /// objective it is that, or its reciprocal if it is maximised.
  [[nodiscard]] double cost_of(double score) const;
  /// Nothing if one of its metrics is not known.
  [[nodiscard]] std::optional<Merit> merit_of(const Figures& figures) const;
  /// Whether they are known to meet the limits.
  [[nodiscard]] bool allows(const Figures& figures) const;
  /// For each limit that is broken: "time_ms<=2 by 3.1%".
  [[nodiscard]] std::vector<std::string> breaches(const Figures& figures) const;

  /// Whether they have the same winners.
  bool operator==(const Goal& other) const;

 private:
  void analyse();
  /// If each of the objective's inputs had the value `level`.
  [[nodiscard]] std::optional<double> score_at(double level,
                                               std::span<const Value> configuration) const;
  [[nodiscard]] bool worsens_steadily() const;

  std::string m_objective = metric::time;
  bool m_maximises = false;
  /// In the order of their texts, so that equal goals compare equal.
  std::vector<Limit> m_limits;
  DerivedMetrics m_derived;

  // What `analyse` finds.
  DerivedMetrics::Sources m_sources{.measured = {metric::time}};
  bool m_follows_timer = true;
};

}  // namespace portune::analysis
