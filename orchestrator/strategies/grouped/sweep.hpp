#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/space/groups.hpp"
#include "orchestrator/strategies/strategy.hpp"

namespace portune::orchestrator {

/// The time of these launches in a valid result that has its launches' times.
[[nodiscard]] double time_of(const std::set<std::size_t>& stages, const Trial& trial);
/// What a group answers for in a valid result: the time of the launches that it can change, which
/// leaves out the others' noise. Where that is not known, the whole cost.
[[nodiscard]] double cost_for(const ParameterGroup& group, const Trial& trial);

/// An ordinary strategy at work on one group's space, whose points are called parts.
class Sweep {
 public:
  /// `group` and what `whole` refers to must outlive it.
  Sweep(const ParameterGroup& group, const std::string& strategy, const SearchContext& whole,
        std::optional<std::uint64_t> budget);
  // Its strategy refers to its members.
  Sweep(const Sweep&) = delete;
  Sweep& operator=(const Sweep&) = delete;
  ~Sweep() = default;

  /// As Strategy::ask.
  [[nodiscard]] std::optional<PointIndex> ask();
  /// Only a part's first result counts.
  void tell(const Trial& trial);

  [[nodiscard]] const Trials& trials() const { return m_trials; }
  /// How many more parts it expects to propose.
  [[nodiscard]] std::uint64_t left() const;

 private:
  /// What another search has found out about this group.
  struct Hearsay {
    Trials parts;
    /// How many of that search's results have been read.
    std::size_t heard = 0;
  };

  void listen();
  void hear(const Trials& other, Hearsay& hearsay) const;

  const ParameterGroup& m_group;
  SearchContext m_whole;
  bool m_listens;
  Trials m_trials;
  std::deque<Hearsay> m_hearsay;
  std::vector<const Trials*> m_elsewhere;
  std::unique_ptr<Strategy> m_strategy;
};

}  // namespace portune::orchestrator
