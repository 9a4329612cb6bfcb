// Launches as the two-stage model sees them, whether they have run or not.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/results/run.hpp"

namespace portune::analysis::two_stage {

// The overloads in this namespace would hide core's.
using portune::to_text;

/// What is predicted. The first stage gives all but the last.
inline constexpr std::array<std::string_view, 3> target_names = {"occupancy_percent",
                                                                 "eligible_warps", "time_ms"};
inline constexpr std::size_t occupancy_target = 0;
inline constexpr std::size_t eligible_target = 1;
inline constexpr std::size_t time_target = 2;

/// A positive value for each target, or `unmeasured`.
using Outcome = std::array<double, target_names.size()>;
inline constexpr Outcome no_outcome = {unmeasured, unmeasured, unmeasured};

/// A size or a parameter.
struct Setting {
  std::string name;
  Value value;
  /// Whether its problem declares it as a size. A table declares none.
  bool is_size = false;
};

/// One configuration of a problem, at one size and on one device.
struct Case {
  std::string problem;
  std::string device;
  std::vector<Setting> settings;
  /// What else is known without running it, by the names in vocabulary.hpp.
  std::map<std::string, double> facts;
  /// Also `ok` for one that has yet to run.
  Status status = Status::ok;
  Outcome outcome = no_outcome;

  /// Null if it has none of that name.
  [[nodiscard]] const Value* find(std::string_view setting) const;
};

/// Nothing for a text, or a number that is not finite.
[[nodiscard]] std::optional<double> number_in(const Value& value);
/// An integer, a float or a boolean if it reads as one, and else the text.
[[nodiscard]] Value value_from(std::string_view text);

/// The result that counts for each configuration, at every size at which the current code of its
/// problem has run. Adds to `notes` if it leaves out others.
[[nodiscard]] std::vector<Case> cases_of(std::span<const Run> runs,
                                         std::vector<std::string>& notes);

}  // namespace portune::analysis::two_stage
