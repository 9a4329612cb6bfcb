#include "analysis/shapes/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>

#include "analysis/shapes/conditions.hpp"
#include "analysis/shapes/distance.hpp"
#include "analysis/shapes/scorer.hpp"
#include "analysis/shapes/stored.hpp"
#include "core/error.hpp"

namespace portune::analysis::shapes {
namespace {

/// In doublings of a size.
constexpr double most_overshoot = 1;

/// The least is the most similar.
auto unlikeness(const DeviceClass& known, const DeviceClass& wanted) {
  const double units =
      std::abs(std::log((known.compute_units + 1.0) / (wanted.compute_units + 1.0)));
  return std::tuple(known.kind != wanted.kind, known.backend != wanted.backend,
                    known.runtime != wanted.runtime, known.model != wanted.model, units,
                    known != wanted);
}

std::size_t most_similar(std::span<const Target> targets, const Target& wanted) {
  const auto found = std::ranges::min_element(targets, {}, [&](const Target& known) {
    return unlikeness(known.device_class, wanted.device_class);
  });
  return static_cast<std::size_t>(found - targets.begin());
}

Target with_limits(Target wanted, const Target& similar) {
  wanted.local_bytes = wanted.local_bytes > 0 ? wanted.local_bytes : similar.local_bytes;
  wanted.group_items = wanted.group_items > 0 ? wanted.group_items : similar.group_items;
  return wanted;
}

/// They have all run on `similar`, whose driver may allow more than it states.
std::vector<Candidate> within_limits(std::vector<Candidate> candidates, const Target& wanted,
                                     const Target& similar) {
  const bool is_same_runtime = wanted.device_class.runtime == similar.device_class.runtime;
  const auto exceeds = [&](double need, std::int64_t Target::*limit) {
    const bool is_proven = is_same_runtime && wanted.*limit == similar.*limit;
    return !is_proven && wanted.*limit > 0 && need > static_cast<double>(wanted.*limit);
  };
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return exceeds(candidate.most_local_bytes, &Target::local_bytes) ||
           exceeds(candidate.most_group_items, &Target::group_items);
  });
  return candidates;
}

}  // namespace

class Picker::Impl {
 public:
  Impl(std::shared_ptr<const ModelState> state, const Target& target, std::size_t similar)
      : likeness(state->targets[similar]),
        m_state(std::move(state)),
        m_candidates(within_limits(m_state->portfolios[similar].contenders, target, likeness)),
        m_scorer(*m_state, m_candidates, target),
        m_conditions(m_state->space, m_state->size_names),
        m_cloud(m_state->shapes) {
    const DeviceClass& known = likeness.device_class;
    const DeviceClass& own = target.device_class;
    knows_device = known.model == own.model && known.backend == own.backend &&
                   known.compute_units == own.compute_units;
    std::ranges::move(within_limits(m_state->portfolios[similar].reserves, target, likeness),
                      std::back_inserter(m_candidates));
    for (const Candidate& candidate : m_candidates) {
      configurations.push_back(candidate.configuration);
    }
  }

  [[nodiscard]] std::optional<Pick> pick(
      std::span<const std::int64_t> shape,
      const std::function<bool(const Values&)>& is_wanted) const {
    require_shape(shape);
    const std::vector<float> scores = m_scorer.scores(shape);
    std::vector<std::size_t> order(m_candidates.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order.begin(), order.begin() + std::ssize(scores), {}, [&](std::size_t i) {
      return std::pair(std::isnan(scores[i]) ? 0 : -scores[i], i);
    });
    const auto best = std::ranges::find_if(order, [&](std::size_t i) {
      return m_candidates[i].is_proven_at(shape) && m_conditions.hold(configurations[i], shape) &&
             (!is_wanted || is_wanted(configurations[i]));
    });
    if (best == order.end()) {
      return std::nullopt;
    }
    return Pick{*best, m_cloud.overshoot(shape) > most_overshoot ||
                           m_cloud.nearest(shape).distance > m_state->reach};
  }

  Target likeness;
  std::vector<Values> configurations;
  bool knows_device = false;

 private:
  void require_shape(std::span<const std::int64_t> shape) const {
    if (shape.size() != m_state->size_names.size()) {
      throw InputError(
          fmt::format("{} values for {} sizes", shape.size(), m_state->size_names.size()));
    }
    if (std::ranges::any_of(shape, [](std::int64_t size) { return size < 0; })) {
      throw InputError("a size is negative");
    }
  }

  std::shared_ptr<const ModelState> m_state;
  /// The contenders, and then the reserves.
  std::vector<Candidate> m_candidates;
  Scorer m_scorer;
  Conditions m_conditions;
  ShapeCloud m_cloud;
};

const std::vector<Values>& Picker::candidates() const { return m_impl->configurations; }

const Target& Picker::likeness() const { return m_impl->likeness; }

bool Picker::knows_device() const { return m_impl->knows_device; }

std::optional<Pick> Picker::pick(std::span<const std::int64_t> shape,
                                 const std::function<bool(const Values&)>& is_wanted) const {
  return m_impl->pick(shape, is_wanted);
}

Model::Model(ModelState state) : m_state(std::make_shared<const ModelState>(std::move(state))) {}

Model::Model(const ModelFile& file) : Model(restored(file)) {}

StoredModel Model::stored() const { return shapes::stored(*m_state); }

const std::string& Model::problem() const { return m_state->problem; }

const std::vector<std::string>& Model::parameters() const { return m_state->parameters; }

const std::vector<std::string>& Model::size_names() const { return m_state->size_names; }

const std::vector<Target>& Model::targets() const { return m_state->targets; }

const std::vector<Shape>& Model::shapes() const { return m_state->shapes; }

const SpaceDefinition& Model::space() const { return m_state->space; }

Picker Model::picker(const Target& target) const {
  const std::size_t similar = most_similar(m_state->targets, target);
  return Picker(std::make_shared<const Picker::Impl>(
      m_state, with_limits(target, m_state->targets[similar]), similar));
}

}  // namespace portune::analysis::shapes
