#include "analysis/shapes/assessment.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "analysis/shapes/conditions.hpp"
#include "analysis/shapes/distance.hpp"
#include "analysis/shapes/training.hpp"
#include "analysis/sizes.hpp"
#include "core/error.hpp"
#include "core/support/dice.hpp"

namespace portune::analysis::shapes {
namespace {

constexpr std::size_t shape_folds = 5;
constexpr double close_merit = 0.95;

/// What was measured at one shape, by configuration.
using Merits = std::map<Values, double>;

/// The two simpler rules, from one target's results.
class Baselines {
 public:
  Baselines(const DataSet& data, std::size_t target)
      : m_data(data), m_conditions(data.space, data.size_names) {
    // Unmeasured, it counts for nothing. Favourites are tried at most shapes, so that is fair.
    std::vector<double> totals(data.configurations.size());
    std::vector<Shape> shapes;
    for (const ShapeCase& one : data.cases) {
      if (one.target == target) {
        m_cases.push_back(&one);
        shapes.push_back(one.shape);
        for (const Attempt& attempt : one.attempts) {
          totals[attempt.configuration] += one.merit(attempt);
        }
      }
    }
    m_cloud.emplace(shapes);
    m_by_total = ranked_by(totals);
  }

  [[nodiscard]] Choice best_single(const Shape& shape, const Merits& merits) const {
    return first_of(m_by_total, shape, merits);
  }

  [[nodiscard]] Choice nearest_shape(const Shape& shape, const Merits& merits) const {
    const ShapeCase& nearest = *m_cases[m_cloud.value().nearest(shape).position];
    std::vector<double> theirs(m_data.configurations.size());
    for (const Attempt& attempt : nearest.attempts) {
      theirs[attempt.configuration] = nearest.merit(attempt);
    }
    std::vector<std::size_t> order = ranked_by(theirs);
    order.insert(order.end(), m_by_total.begin(), m_by_total.end());
    return first_of(order, shape, merits);
  }

 private:
  [[nodiscard]] std::vector<std::size_t> ranked_by(std::span<const double> scores) const {
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      if (scores[i] > 0 && !m_data.barred[i]) {
        order.push_back(i);
      }
    }
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return scores[i]; });
    return order;
  }

  [[nodiscard]] Choice first_of(std::span<const std::size_t> order, const Shape& shape,
                                const Merits& merits) const {
    Choice choice;
    for (const std::size_t number : order) {
      const Values& configuration = m_data.configurations[number];
      if (const auto measured = merits.find(configuration); measured != merits.end()) {
        choice.merit = measured->second;
        break;
      }
      choice.is_first = choice.is_first && !m_conditions.hold(configuration, shape);
    }
    return choice;
  }

  const DataSet& m_data;
  Conditions m_conditions;
  std::vector<const ShapeCase*> m_cases;
  std::optional<ShapeCloud> m_cloud;
  std::vector<std::size_t> m_by_total;
};

Choice choice_of(const Picker& picker, const Shape& shape, const Merits& merits) {
  const std::optional<Pick> first = picker.pick(shape);
  const std::optional<Pick> measured = picker.pick(
      shape, [&](const Values& configuration) { return merits.contains(configuration); });
  return {measured ? merits.at(picker.candidates()[measured->candidate]) : 0,
          !first || (measured && measured->candidate == first->candidate)};
}

std::size_t position_of(std::span<const Target> targets, const DeviceClass& device_class) {
  return static_cast<std::size_t>(std::ranges::find(targets, device_class, &Target::device_class) -
                                  targets.begin());
}

}  // namespace

std::vector<Verdict> assess(const Model& model, const DataSet& training, const DataSet& test) {
  if (!is_same_code(training.problem, test.problem)) {
    throw InputError(test.problem.name + " there is not the code that the model is trained on");
  }
  std::set<std::pair<Shape, std::size_t>> seen;
  for (const ShapeCase& one : training.cases) {
    seen.emplace(one.shape, one.target);
  }
  std::vector<Verdict> verdicts;
  for (std::size_t target = 0; target < test.targets.size(); ++target) {
    const DeviceClass& device_class = test.targets[target].device_class;
    const Picker picker = model.picker(test.targets[target]);
    const std::size_t likeness = position_of(training.targets, picker.likeness().device_class);
    const Baselines baselines(training, likeness);
    for (const ShapeCase& one : test.cases) {
      if (one.target != target || (picker.knows_device() && seen.contains({one.shape, likeness}))) {
        continue;
      }
      Merits merits;
      for (const Attempt& attempt : one.attempts) {
        merits[test.configurations[attempt.configuration]] = std::min(one.merit(attempt), 1.0);
      }
      verdicts.push_back(
          {one.shape,
           device_class,
           one.best_ms,
           merits.size(),
           {choice_of(picker, one.shape, merits), baselines.nearest_shape(one.shape, merits),
            baselines.best_single(one.shape, merits)}});
    }
  }
  return verdicts;
}

std::vector<Verdict> cross_validate(const DataSet& data, const GridFormula& grid) {
  std::vector<Shape> shapes = distinct_shapes(data.cases);
  Dice(0).shuffle(shapes);
  std::vector<Verdict> verdicts;
  for (std::size_t fold = 0; fold < shape_folds && shapes.size() >= shape_folds; ++fold) {
    std::set<Shape> held_out;
    for (std::size_t i = fold; i < shapes.size(); i += shape_folds) {
      held_out.insert(shapes[i]);
    }
    DataSet training = data;
    std::erase_if(training.cases,
                  [&](const ShapeCase& one) { return held_out.contains(one.shape); });
    std::ranges::move(assess(train(training, grid), training, data), std::back_inserter(verdicts));
  }
  return verdicts;
}

Tally tally(std::span<const Verdict> verdicts, std::size_t chooser) {
  Tally all;
  double logarithms = 0;
  for (const Verdict& verdict : verdicts) {
    const auto [merit, is_first] = verdict.choices.at(chooser);
    logarithms += merit > 0 ? std::log(merit) : 0;
    all.worst = std::min(all.worst, merit);
    all.close += merit >= close_merit ? 1 : 0;
    all.stand_ins += is_first ? 0 : 1;
    all.failures += merit > 0 ? 0 : 1;
  }
  if (all.failures < verdicts.size()) {
    all.geometric_mean = std::exp(logarithms / static_cast<double>(verdicts.size() - all.failures));
  }
  return all;
}

}  // namespace portune::analysis::shapes
