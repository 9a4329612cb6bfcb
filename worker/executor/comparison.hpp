// Whether an output is right, decided on the host. The device only ever takes a shortcut to yes.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/device.hpp"
#include "core/measurement.hpp"
#include "worker/executor/elements.hpp"

namespace portune::worker {

[[nodiscard]] inline bool is_checked_output(const Buffer& buffer) {
  return buffer.access != Access::read_only && buffer.check.comparison != Comparison::ignore;
}

/// Whether a checked output starts a run marked as unwritten.
[[nodiscard]] inline bool is_poisoned(const Buffer& buffer) {
  return buffer.access == Access::write_only && buffer.check.comparison != Comparison::sum;
}

/// The tolerance that applies to an output: its own, or one that suits its type and values. With
/// margins it is their median at most, which lets the device pass a right output by itself.
[[nodiscard]] Agreement::Slack slack_for(const Check& check, const Elements& expected,
                                         std::span<const float> margins = {});

/// A warning if many margins are so wide, beside the output's typical size, that they hide faults.
[[nodiscard]] std::optional<std::string> note_on_margins(const Buffer& buffer,
                                                         const Elements& expected,
                                                         std::span<const float> margins);

/// Whether two elements agree. A NaN agrees only with a NaN, and poison only with itself.
[[nodiscard]] bool agree_at(const Elements& actual, const Elements& expected, std::size_t index,
                            const Agreement::Slack& slack);

struct OutputUnderTest {
  const Buffer& buffer;
  /// The checked range of what the run left, and of what it started from.
  Elements actual;
  Elements initial;
  /// Of the same range, except that a sum's total may be spread over any number of elements.
  Elements expected;
  Agreement::Slack slack;
  /// Where that range begins.
  std::size_t first = 0;
  /// Of the whole output, or empty. An element may be within either the slack or its margin.
  std::span<const float> margins;

  [[nodiscard]] double margin_at(std::size_t index) const {
    return margins.empty() ? 0 : margins[first + index];
  }
  [[nodiscard]] bool agrees_at(std::size_t index) const;
};

/// Describes the first mismatch; nothing if the output is right.
[[nodiscard]] std::optional<std::string> find_mismatch(const OutputUnderTest& output);

/// Of the checked range of an output, which is to be known as `name`. See
/// core/counters/checksums.hpp.
[[nodiscard]] std::vector<Counter> checksums_of(const std::string& name, Comparison comparison,
                                                const Elements& values,
                                                const Agreement::Slack& slack);

}  // namespace portune::worker
