#include "analysis/lookup/views.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/lookup/device_list.hpp"
#include "analysis/lookup/rule/choice.h"

namespace portune::analysis::lookup {
namespace {

/// GPUs of other makers help too: they keep one card's quirk from passing for its maker's.
constexpr double kin_weight = 2;

bool is_won(const Outcome& outcome) { return !outcome.ranking.empty(); }
bool was_ever_won(const TunedClass& tuned) { return std::ranges::any_of(tuned.outcomes, is_won); }

void mark_failures(const Outcome& outcome, std::vector<bool>& fails) {
  for (const std::size_t configuration : outcome.failed) {
    fails[configuration] = true;
  }
}

/// A size at which nothing ran is at fault itself, as when it does not fit the device's memory.
void mark_telling_failures(const TunedClass& tuned, std::vector<bool>& fails) {
  for (const Outcome& outcome : tuned.outcomes) {
    if (is_won(outcome)) {
      mark_failures(outcome, fails);
    }
  }
}

/// For each class. What suits a CPU says little of a GPU, so one is asked of the other only if
/// there is nobody else.
std::vector<double> say_of_classes(const Evidence& evidence, int family) {
  std::vector<double> weights;
  std::vector<double> equal;
  for (const TunedClass& tuned : evidence.classes) {
    const int other = family_of(tuned.device_class);
    const bool is_comparable = family == portune_rule_no_family ||
                               (family == portune_rule_cpu) == (other == portune_rule_cpu);
    const bool is_kin = family == other && family != portune_rule_no_family;
    equal.push_back(tuned.is_offered && was_ever_won(tuned) ? 1 : 0);
    weights.push_back(is_comparable ? equal.back() * (is_kin ? kin_weight : 1) : 0);
  }
  return std::ranges::max(weights) > 0 ? weights : equal;
}

/// Each class votes with its nearest shape.
Preference compromise_at(const Evidence& evidence, std::span<const double> weights,
                         std::size_t shape) {
  const auto distance = [&](const Outcome& outcome) {
    return std::pair(!is_won(outcome), shape_distance(evidence, outcome.shape, shape));
  };
  std::vector<Vote> votes;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] > 0) {
      const std::vector<Outcome>& outcomes = evidence.classes[i].outcomes;
      const auto exact = std::ranges::find(outcomes, shape, &Outcome::shape);
      const bool is_exact = exact != outcomes.end() && is_won(*exact);
      votes.push_back(
          {is_exact ? &*exact : &*std::ranges::min_element(outcomes, {}, distance), weights[i]});
    }
  }
  std::ranges::stable_sort(votes, {}, [&](const Vote& vote) { return distance(*vote.outcome); });
  return {
      .shape = shape, .ranking = compromise(votes), .is_guess = votes.front().outcome->is_guess};
}

}  // namespace

View view_of_class(const Evidence& evidence, const TunedClass& tuned) {
  View view{.fails = std::vector<bool>(evidence.configurations.size())};
  for (const Outcome& outcome : tuned.outcomes) {
    Preference preference{outcome.shape, {}, &outcome, outcome.is_guess};
    for (const Rated& rated : outcome.ranking) {
      preference.ranking.push_back({rated.configuration, outcome.shape});
    }
    view.preferences.push_back(std::move(preference));
    if (!was_ever_won(tuned)) {
      mark_failures(outcome, view.fails);
    }
  }
  std::ranges::sort(view.preferences, {}, [&](const Preference& preference) -> const Shape& {
    return evidence.shapes[preference.shape];
  });
  for (const TunedClass& other : evidence.classes) {
    if (other.device_class.model == tuned.device_class.model) {
      mark_telling_failures(other, view.fails);
    }
  }
  return view;
}

View view_of_family(const Evidence& evidence, int family) {
  const std::vector<double> weights = say_of_classes(evidence, family);
  const auto is_kin = [&](const TunedClass& tuned) {
    return family != portune_rule_no_family && family_of(tuned.device_class) == family;
  };
  const bool has_kin = std::ranges::any_of(evidence.classes, is_kin);
  View view{.fails = std::vector<bool>(evidence.configurations.size())};
  std::map<Shape, std::size_t> shapes;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const TunedClass& tuned = evidence.classes[i];
    if (!has_kin || is_kin(tuned)) {
      mark_telling_failures(tuned, view.fails);
    }
    for (const Outcome& outcome : tuned.outcomes) {
      if (weights[i] > 0 && is_won(outcome)) {
        shapes[evidence.shapes[outcome.shape]] = outcome.shape;
      }
    }
  }
  for (const auto& [sizes, shape] : shapes) {
    view.preferences.push_back(compromise_at(evidence, weights, shape));
  }
  return view;
}

double shape_distance(const Evidence& evidence, std::size_t one, std::size_t other) {
  const Shape& sizes = evidence.shapes[one];
  return portune_rule_distance(sizes.data(), evidence.shapes[other].data(),
                               static_cast<int>(sizes.size()));
}

}  // namespace portune::analysis::lookup
