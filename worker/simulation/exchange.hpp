// What the executor and its Oclgrind plug-in tell each other, in the process that they share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "core/counters/counts.hpp"

namespace portune::worker {

inline constexpr auto all_counts = [] {
  std::array<Count, count_names.size()> counts{};
  for (std::size_t i = 0; i < counts.size(); ++i) {
    counts[i] = static_cast<Count>(i);
  }
  return counts;
}();

/// A value for each Count.
class Tally {
 public:
  [[nodiscard]] double& operator[](Count count) {
    return m_values[static_cast<std::size_t>(count)];
  }
  [[nodiscard]] double operator[](Count count) const {
    return m_values[static_cast<std::size_t>(count)];
  }

  void add(const Tally& other, double weight) {
    for (std::size_t i = 0; i < m_values.size(); ++i) {
      m_values[i] += weight * other.m_values[i];
    }
  }

 private:
  std::array<double, count_names.size()> m_values{};
};

/// The place in a larger grid that a launch stands for. Its work-items are told the ids and the
/// sizes that they would have there, so the kernel needs no change.
struct Window {
  std::array<std::size_t, 3> first_group{};
  std::array<std::size_t, 3> all_groups{};
  std::array<std::size_t, 3> group_size{};
};

/// What some groups of a launch have read of a buffer, or written to it.
struct BufferUse {
  double footprint_bytes = 0;
  /// Their even share of the whole buffer.
  double share_bytes = 0;
};

/// By the buffer's address, and whether it is written.
using BufferUses = std::map<std::pair<std::size_t, bool>, BufferUse>;

struct Exchange {
  // The executor sets these before a launch.
  Window window;
  /// What an allocation holds besides its buffer.
  std::size_t margin_bytes = 0;
  /// Each interpreted instruction takes one. The launch is abandoned when none is left.
  std::int64_t steps_left = 0;

  // The plug-in sets these.
  /// It lacks Count::compulsory_bytes, which takes the `uses` of a whole sample. Its spans are
  /// added up over the groups.
  Tally tally;
  BufferUses uses;
  /// The first line of the first error that Oclgrind went on from.
  std::string complaint;
  /// Why Oclgrind gave up on the launch, if it did.
  std::string failure;
};

/// The plug-in's one Exchange.
inline constexpr const char* exchange_symbol = "portune_exchange";

}  // namespace portune::worker
