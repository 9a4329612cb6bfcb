#include "orchestrator/split/configurations.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace portune::orchestrator {
namespace {

/// Of a space, spread evenly, when looking for a stand-in.
constexpr std::uint64_t most_points_looked_at = 20'000;

Values uniform_values(const Space& space, const Values& configuration) {
  Values values;
  for (std::size_t i = 0; i < configuration.size(); ++i) {
    if (space.parameters()[i].uniform) {
      values.push_back(configuration[i]);
    }
  }
  return values;
}

/// `wish` with the agreed values, and with those that `--set` leaves.
Values conformed(Values wish, const Space& space, const std::optional<Values>& agreed) {
  for (std::size_t i = 0, next = 0; i < wish.size(); ++i) {
    const Parameter& parameter = space.parameters()[i];
    if (parameter.uniform && agreed) {
      wish[i] = (*agreed)[next++];
    } else if (std::ranges::count(parameter.values, wish[i]) == 0) {
      wish[i] = parameter.values.front();
    }
  }
  return wish;
}

/// The one that differs from `wish` in the fewest parameters.
std::optional<Values> stand_in(const Values& wish, const Space& space,
                               const std::optional<Values>& agreed,
                               const std::set<Values>& failed) {
  if (Values plain = conformed(wish, space, agreed); space.find(plain) && !failed.contains(plain)) {
    return plain;
  }
  std::optional<std::pair<int, Values>> nearest;
  const std::uint64_t stride = 1 + space.size() / most_points_looked_at;
  for (PointIndex index = 0; index < space.size(); index += stride) {
    Values other = space.at(index);
    const int distance = std::inner_product(wish.begin(), wish.end(), other.begin(), 0, std::plus(),
                                            std::not_equal_to());
    if ((!nearest || distance < nearest->first) && !failed.contains(other) &&
        (!agreed || uniform_values(space, other) == *agreed)) {
      nearest = {distance, std::move(other)};
    }
  }
  return nearest ? std::optional(std::move(nearest->second)) : std::nullopt;
}

/// By uniform values, each class's best result with them.
using Combinations = std::map<Values, std::vector<const TunedChoice*>>;

Combinations measured_combinations(std::span<const ClassEntry> classes, const Space& space) {
  Combinations combinations;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    for (const TunedChoice& choice : classes[i].results.valid) {
      if (space.find(choice.configuration)) {
        const TunedChoice*& best =
            combinations.try_emplace(uniform_values(space, choice.configuration), classes.size())
                .first->second[i];
        best = best != nullptr ? best : &choice;
      }
    }
  }
  return combinations;
}

/// Winners that agree come first, since their races say more than other results' single times.
std::pair<bool, double> merit_of(std::span<const TunedChoice* const> choices,
                                 std::span<const ClassEntry> classes) {
  bool all_winners = true;
  double speed = 0;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const std::vector<TunedChoice>& valid = classes[i].results.valid;
    all_winners = all_winners && (valid.empty() || choices[i] == valid.data());
    if (choices[i] != nullptr) {
      speed += static_cast<double>(classes[i].devices) / choices[i]->time_ms;
    }
  }
  return {all_winners, speed};
}

}  // namespace

std::vector<std::optional<ClassChoice>> choose_configurations(std::span<const ClassEntry> classes,
                                                              const Space& space,
                                                              const Values& defaults) {
  const Combinations combinations = measured_combinations(classes, space);
  const auto best = std::ranges::max_element(
      combinations, {}, [&](const auto& entry) { return merit_of(entry.second, classes); });
  std::optional<Values> agreed;
  if (best != combinations.end()) {
    agreed = best->first;
  }
  std::vector<std::optional<ClassChoice>> choices(classes.size());
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const auto& [valid, failed, caveats] = classes[i].results;
    if (best != combinations.end() && best->second[i] != nullptr) {
      choices[i] = {best->second[i]->configuration, best->second[i]->row};
    } else if (std::optional<Values> other = stand_in(
                   valid.empty() ? defaults : valid.front().configuration, space, agreed, failed)) {
      agreed = uniform_values(space, *other);
      choices[i] = {std::move(*other)};
    }
  }
  return choices;
}

}  // namespace portune::orchestrator
