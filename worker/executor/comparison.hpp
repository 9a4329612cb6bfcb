// Whether an output is right, decided on the host. The device only ever takes a shortcut to yes.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "core/device.hpp"
#include "worker/executor/elements.hpp"

namespace portune::worker {

[[nodiscard]] inline bool is_checked_output(const Buffer& buffer) {
  return buffer.access != Access::read_only && buffer.check.comparison != Comparison::ignore;
}

/// Whether a checked output starts a run marked as unwritten.
[[nodiscard]] inline bool is_poisoned(const Buffer& buffer) {
  return buffer.access == Access::write_only && buffer.check.comparison != Comparison::sum;
}

/// The tolerance that applies to an output: its own, or one that suits its type and values.
[[nodiscard]] Agreement::Slack slack_for(const Check& check, const Elements& expected);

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
};

/// Describes the first mismatch; nothing if the output is right.
[[nodiscard]] std::optional<std::string> find_mismatch(const OutputUnderTest& output);

}  // namespace portune::worker
