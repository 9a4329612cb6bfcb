// An application's split, from the first answer through all corrections.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/balance/rebalancer.hpp"
#include "analysis/balance/solver.hpp"
#include "runtime/knowledge.hpp"
#include "runtime/request.hpp"

namespace portune::runtime {

class LiveSplit {
 public:
  /// Without `knowledge`, all devices are alike. Throws InputError.
  LiveSplit(const Knowledge* knowledge, const Request& request);

  [[nodiscard]] const balance::Shares& counts() const { return m_rebalancer.shares(); }
  [[nodiscard]] double predicted_ms() const { return m_first.estimate.time_ms; }
  /// A line for each.
  [[nodiscard]] const std::string& warnings() const { return m_warnings; }
  /// Empty if the rank has slices. It is a literal, so it ends in a null character.
  [[nodiscard]] std::string_view reason(std::size_t rank) const;

  /// As Rebalancer::observe, but throws InputError for a time that cannot be one.
  [[nodiscard]] bool rebalance(std::span<const double> step_ms, std::int64_t steps_left);

 private:
  struct Setting {
    balance::Job job;
    balance::Machine machine;
    std::vector<std::string> warnings;
  };

  [[nodiscard]] static Setting setting_of(const Knowledge* knowledge, const Request& request);
  LiveSplit(const Setting& setting, const Request& request);

  std::string m_warnings;
  balance::Solution m_first;
  balance::Rebalancer m_rebalancer;
};

}  // namespace portune::runtime
