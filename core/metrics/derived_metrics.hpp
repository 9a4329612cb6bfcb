// Metrics that are worked out from a configuration and what was measured of it.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/results/records.hpp"

namespace portune {

/// Values by name. One that is not known is absent.
using Figures = std::map<std::string, double, std::less<>>;

/// Those of one problem, parsed. It is cheap to copy.
///
/// A name that is no parameter, size, constant or metric stands for a measured quantity.
class DerivedMetrics {
 public:
  /// All that a quantity depends on, directly or through other metrics.
  struct Sources {
    std::set<std::string> measured;
    /// Expressions by name, its own included.
    std::map<std::string, std::string> metrics;
    bool has_parameter = false;

    void add(const Sources& more);
    bool operator==(const Sources&) const = default;
  };

  static constexpr std::size_t most_metrics = 256;

  DerivedMetrics() = default;
  /// `constants` come on top of the problem's sizes and work. Throws InputError if an expression
  /// is malformed.
  DerivedMetrics(std::vector<MetricDefinition> definitions, const ProblemRecord& problem,
                 std::map<std::string, Value> constants = {});

  /// As given, so with those that are withdrawn.
  [[nodiscard]] std::span<const MetricDefinition> definitions() const;
  /// Of the others, in that order.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool defines(std::string_view name) const;

  /// A measured quantity is its own source.
  [[nodiscard]] Sources sources_of(const std::string& name) const;
  /// The measured quantities that any of them reads.
  [[nodiscard]] const std::set<std::string>& inputs() const;

  /// Adds each to `figures`, which hold the measured quantities. One that has no finite value, as
  /// after a division by zero or without a counter, is absent afterwards.
  void evaluate(std::span<const Value> configuration, Figures& figures) const;

  /// Throws InputError if the metric has the name of a parameter or a size, depends on itself, or
  /// gives no number for `example`, which may be empty.
  void require_sound(const std::string& name, std::span<const Value> example) const;
  /// Throws InputError, with all that it could read, if it reads something beyond `measured`.
  void require_inputs(const std::string& name, std::span<const std::string> measured) const;

 private:
  struct Parsed;
  [[nodiscard]] const Parsed& parsed() const;

  std::shared_ptr<const Parsed> m_parsed;
};

}  // namespace portune
