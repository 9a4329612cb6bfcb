#include "analysis/lookup/shortlist.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace portune::analysis::lookup {

Shortlister::Shortlister(const Evidence& evidence, Demands& demands)
    : m_evidence(evidence),
      m_demands(demands),
      m_wrong(evidence.configurations.size()),
      m_demand_numbers(m_wrong.size()) {
  for (const std::size_t configuration : evidence.wrong) {
    m_wrong[configuration] = true;
  }
}

std::vector<Listed> Shortlister::for_class(const View& view, const Preference& at,
                                           const View& family) {
  std::vector<bool> barred = view.fails;
  for (const std::size_t configuration : at.outcome->failed) {
    barred[configuration] = true;
  }
  Draft draft;
  draw_on(draft, view, at.shape, barred, false);
  // A model does not tell which of another device's picks failed on this one.
  if (!m_evidence.is_predicted) {
    draw_on(draft, family, at.shape, barred, true);
  }
  return draft.list;
}

std::vector<Listed> Shortlister::for_family(const View& view, const Preference& at) {
  Draft draft;
  draw_on(draft, view, at.shape, view.fails, false);
  draw_on(draft, view, at.shape, std::vector<bool>(view.fails.size()), false);
  return draft.list;
}

std::size_t Shortlister::demand_number(std::size_t configuration) {
  std::optional<std::size_t>& number = m_demand_numbers[configuration];
  if (!number) {
    number = m_distinct.add(m_demands.of(m_evidence.configurations[configuration]));
  }
  return *number;
}

void Shortlister::draw_on(Draft& draft, const View& view, std::size_t shape,
                          const std::vector<bool>& barred, bool is_borrowed) {
  // A heap, since most lists are complete after the nearest.
  std::vector<std::pair<double, const Preference*>> left;
  for (std::size_t i = 0; i < view.preferences.size() && !draft.is_complete; ++i) {
    const Preference& preference = view.preferences[i];
    left.emplace_back(shape_distance(m_evidence, preference.shape, shape), &preference);
  }
  std::ranges::make_heap(left, std::greater());
  for (; !left.empty() && !draft.is_complete; left.pop_back()) {
    std::ranges::pop_heap(left, std::greater());
    for (const Trial& trial : left.back().second->ranking) {
      if (!draft.is_complete && !barred[trial.configuration] && !m_wrong[trial.configuration]) {
        consider(draft, {trial, is_borrowed});
      }
    }
  }
}

void Shortlister::consider(Draft& draft, const Listed& candidate) {
  const auto& [configuration, shape] = candidate.trial;
  const std::size_t number = demand_number(configuration);
  draft.is_covered.resize(m_distinct.size());
  if (draft.is_covered[number]) {
    return;
  }
  const Demand& demand = m_distinct[number];
  draft.is_covered[number] = std::ranges::any_of(draft.demands, [&](std::size_t earlier) {
    return std::ranges::includes(demand, m_distinct[earlier]);
  });
  // The rule trusts a candidate at its own shape, but a condition may be newer than the result.
  if (!draft.is_covered[number] &&
      m_demands.allow(m_evidence.configurations[configuration], m_evidence.shapes[shape])) {
    draft.list.push_back(candidate);
    draft.demands.push_back(number);
    draft.is_covered[number] = true;
    draft.is_complete = demand.empty();
  }
}

}  // namespace portune::analysis::lookup
