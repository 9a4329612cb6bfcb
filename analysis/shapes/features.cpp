#include "analysis/shapes/features.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "analysis/numbers.hpp"
#include "core/counters/occupancy.hpp"

namespace portune::analysis::shapes {
namespace {

constexpr std::size_t features_of_a_size = 3;
constexpr std::size_t features_of_needs = 4;
constexpr std::size_t features_of_a_device = 4;
constexpr std::size_t features_of_a_cut = 2;
constexpr std::size_t features_of_waves = 3;

/// Alignment beyond 2^5 elements changes nothing that a tile's remainder does not show.
constexpr int most_alignment = 5;
/// Four elements are the commonest vector.
constexpr int vector_alignment = 2;
constexpr std::size_t most_choices = 16;
/// Each costs every pick some microseconds.
constexpr std::size_t most_further_cuts = 2;

float magnitude_of(double number) {
  return static_cast<float>(std::copysign(std::log2(1 + std::abs(number)), number));
}

float feature_value(const ParameterFeature& feature, const Values& configuration) {
  const Value& value = configuration[feature.parameter];
  if (feature.choice) {
    return value == *feature.choice ? 1 : 0;
  }
  const std::optional<double> number = as_number(value);
  return number ? magnitude_of(*number) : 0;
}

std::vector<ParameterFeature> parameter_features(const DataSet& data) {
  std::vector<ParameterFeature> features;
  for (std::size_t parameter = 0; parameter < data.space.parameters.size(); ++parameter) {
    std::set<Value> values;
    for (const Values& configuration : data.configurations) {
      values.insert(configuration[parameter]);
    }
    if (values.size() < 2) {
      continue;
    }
    if (!std::holds_alternative<std::string>(*values.begin())) {
      features.push_back({parameter});
      // The least is often special: no splitting, no vectors, no unrolling.
      values = values.size() > 2 ? std::set{*values.begin()} : std::set<Value>();
    }
    for (const Value& value : values) {
      if (values.size() <= most_choices) {
        features.push_back({parameter, value});
      }
    }
  }
  return features;
}

/// How much of the differences in merit within each case the cut's remainder explains.
double relevance_of(const GridAxis& cut, const DataSet& data) {
  double covariance = 0;
  double variance = 0;
  for (const ShapeCase& one : data.cases) {
    std::vector<double> shares;
    double mean = 0;
    for (const Attempt& attempt : one.attempts) {
      shares.push_back(share_filled(cut.extent(one.shape),
                                    cut.tile(data.configurations[attempt.configuration])));
      mean += shares.back() / static_cast<double>(one.attempts.size());
    }
    for (std::size_t i = 0; i < shares.size(); ++i) {
      covariance += (shares[i] - mean) * one.merit(one.attempts[i]);
      variance += (shares[i] - mean) * (shares[i] - mean);
    }
  }
  constexpr double negligible = 1e-9;
  return variance > negligible && covariance > 0 ? covariance * covariance / variance : 0;
}

std::vector<GridAxis> further_cuts(const DataSet& data, const GridFormula& grid) {
  std::vector<std::pair<double, GridAxis>> ranked;
  for (const std::size_t parameter : counting_parameters(data)) {
    const auto cuts_already = [&](const GridAxis& axis) {
      return std::ranges::count(axis.divisors, parameter) > 0;
    };
    for (std::size_t size = 0;
         size < data.size_names.size() && std::ranges::none_of(grid.axes, cuts_already); ++size) {
      GridAxis cut{{size}, {parameter}};
      if (const double relevance = relevance_of(cut, data); relevance > 0) {
        ranked.emplace_back(relevance, std::move(cut));
      }
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, GridAxis>::first);
  std::vector<GridAxis> cuts;
  for (std::size_t i = 0; i < std::min(ranked.size(), most_further_cuts); ++i) {
    cuts.push_back(ranked[i].second);
  }
  return cuts;
}

}  // namespace

std::size_t FeaturePlan::shape_width() const { return features_of_a_size * sizes; }

std::size_t FeaturePlan::fixed_width() const {
  return parameters.size() + features_of_needs + features_of_a_device;
}

std::size_t FeaturePlan::joint_width() const {
  return features_of_a_cut * cuts.size() + features_of_waves;
}

FeaturePlan plan_features(const DataSet& data, GridFormula grid) {
  std::vector<GridAxis> cuts = grid.axes;
  std::ranges::move(further_cuts(data, grid), std::back_inserter(cuts));
  return {data.size_names.size(), parameter_features(data), std::move(grid), std::move(cuts)};
}

Entrant::Entrant(const FeaturePlan& plan, const Candidate& candidate, const Target& target)
    : m_axes(plan.grid.axes.size()),
      m_copies(plan.grid.copies(candidate.configuration)),
      m_units(std::max(target.device_class.compute_units, 1U)),
      m_places(m_units * std::max(candidate.needs.resident_groups, 1.0)) {
  for (const ParameterFeature& feature : plan.parameters) {
    m_fixed.push_back(feature_value(feature, candidate.configuration));
  }
  const Needs& needs = candidate.needs;
  for (const double number :
       {needs.group_items, needs.local_bytes, needs.registers, needs.resident_groups, m_units,
        static_cast<double>(target.local_bytes), static_cast<double>(target.group_items),
        target.device_class.kind == DeviceKind::cpu ? 1.0 : 0.0}) {
    m_fixed.push_back(magnitude_of(number));
  }
  for (const GridAxis& cut : plan.cuts) {
    m_tiles.push_back(cut.tile(candidate.configuration));
  }
}

void Entrant::write_joint_features(std::span<const double> extents,
                                   std::span<float> features) const {
  auto next = features.begin();
  double groups = m_copies;
  for (std::size_t cut = 0; cut < m_tiles.size(); ++cut) {
    const double tiles = std::ceil(extents[cut] / m_tiles[cut]);
    const double share = extents[cut] / (tiles * m_tiles[cut]);
    *next++ = static_cast<float>(share);
    *next++ = share == 1 ? 1 : 0;
    groups *= cut < m_axes ? tiles : 1;
  }
  *next++ = std::log2(static_cast<float>(groups / m_units));
  *next++ = static_cast<float>(share_filled(groups, m_units));
  *next = static_cast<float>(share_filled(groups, m_places));
}

std::vector<float> shape_features(std::span<const std::int64_t> shape) {
  std::vector<float> features;
  features.reserve(features_of_a_size * shape.size());
  for (const std::int64_t size : shape) {
    const int alignment =
        std::min(std::countr_zero(static_cast<std::uint64_t>(size)), most_alignment);
    features.insert(features.end(),
                    {magnitude_of(static_cast<double>(size)), static_cast<float>(alignment),
                     alignment >= vector_alignment ? 1.0F : 0.0F});
  }
  return features;
}

std::vector<double> extents_of(const FeaturePlan& plan, std::span<const std::int64_t> shape) {
  std::vector<double> extents(plan.cuts.size());
  std::ranges::transform(plan.cuts, extents.begin(),
                         [&](const GridAxis& cut) { return cut.extent(shape); });
  return extents;
}

}  // namespace portune::analysis::shapes
