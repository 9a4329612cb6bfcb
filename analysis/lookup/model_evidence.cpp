#include "analysis/lookup/model_evidence.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "analysis/lookup/demands.hpp"
#include "analysis/shapes/state.hpp"
#include "core/results/class_labels.hpp"

namespace portune::analysis::lookup {
namespace {

/// A header then has a few hundred kilobytes for each device.
constexpr double most_grid_shapes = 2500;
/// In doublings beyond the training, which is far enough for the model to call its pick a guess.
constexpr int grid_margin = 2;
constexpr int largest_exponent = 60;

/// For each size, every `stride`-th power of two.
std::vector<Shape> grid_axes(const shapes::Model& model, int stride) {
  std::vector<Shape> axes(model.size_names().size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const auto exponent = [i](const Shape& shape) {
      return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(shape[i]) >> 1U));
    };
    const auto [low, high] = std::ranges::minmax(model.shapes(), {}, exponent);
    const int last = std::min(exponent(high) + 1 + grid_margin, largest_exponent);
    for (int power = std::clamp(exponent(low) - grid_margin, 0, last); power <= last;
         power += stride) {
      axes[i].push_back(std::int64_t{1} << power);
    }
  }
  return axes;
}

double grid_size(std::span<const Shape> axes) {
  double count = 1;
  for (const Shape& axis : axes) {
    count *= static_cast<double>(axis.size());
  }
  return count;
}

std::set<Shape> shapes_to_sample(const shapes::Model& model) {
  std::vector<Shape> axes = grid_axes(model, 1);
  for (int stride = 2; grid_size(axes) > most_grid_shapes; ++stride) {
    axes = grid_axes(model, stride);
  }
  std::vector<Shape> grid(1);
  for (const Shape& axis : axes) {
    for (const Shape& start : std::exchange(grid, {})) {
      for (const std::int64_t size : axis) {
        grid.emplace_back(start).push_back(size);
      }
    }
  }
  std::set<Shape> all(grid.begin(), grid.end());
  all.insert(model.shapes().begin(), model.shapes().end());
  return all;
}

/// Asks one device's picker.
class Sampler {
 public:
  Sampler(shapes::Picker picker, Demands& demands) : m_picker(std::move(picker)) {
    for (const Values& candidate : m_picker.candidates()) {
      m_demands.emplace(candidate, demands.of(candidate));
    }
  }

  /// The pick, and then those that take over at nearby shapes where a condition rules it out.
  [[nodiscard]] Outcome at(const Shape& shape, Evidence& evidence) const {
    Outcome outcome{evidence.shapes.add(shape)};
    std::vector<const Demand*> met;
    const auto serves_elsewhere = [&](const Values& values) {
      return std::ranges::none_of(met, [&](const Demand* earlier) {
        return std::ranges::includes(m_demands.at(values), *earlier);
      });
    };
    while (met.empty() || !met.back()->empty()) {
      const std::optional<shapes::Pick> pick = m_picker.pick(shape, serves_elsewhere);
      if (!pick) {
        break;
      }
      const Values& values = m_picker.candidates()[pick->candidate];
      met.push_back(&m_demands.at(values));
      // Only the order is known.
      const double efficiency = 1 / static_cast<double>(met.size());
      outcome.ranking.push_back({evidence.configurations.add(values), efficiency});
      outcome.is_guess = pick->is_far;
    }
    return outcome;
  }

 private:
  shapes::Picker m_picker;
  std::map<Values, Demand> m_demands;
};

}  // namespace

Subject subject_of(const shapes::Model& model) {
  return {.name = model.problem(),
          .size_names = model.size_names(),
          .space = model.space(),
          .launch_options = {model.state().compiler_options},
          .has_all_conditions = true};
}

std::vector<DeviceClass> classes_in(const shapes::Model& model) {
  std::vector<DeviceClass> classes(model.targets().size());
  std::ranges::transform(model.targets(), classes.begin(), &shapes::Target::device_class);
  return classes;
}

Evidence evidence_in(const shapes::Model& model) {
  Evidence evidence{.subject = subject_of(model), .is_predicted = true};
  Demands demands(evidence.subject);
  const std::set<Shape> samples = shapes_to_sample(model);
  const std::vector<std::string> labels = class_labels(classes_in(model));
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const Sampler sampler(model.picker(model.targets()[i]), demands);
    TunedClass tuned{model.targets()[i].device_class, labels[i]};
    for (const Shape& shape : samples) {
      if (Outcome outcome = sampler.at(shape, evidence); !outcome.ranking.empty()) {
        tuned.outcomes.push_back(std::move(outcome));
      }
    }
    if (!tuned.outcomes.empty()) {
      evidence.classes.push_back(std::move(tuned));
    }
  }
  return evidence;
}

}  // namespace portune::analysis::lookup
