#include "orchestrator/strategies/encoding.hpp"

#include <algorithm>
#include <utility>

namespace portune::orchestrator {
namespace {

/// Past this, a flag for each text would crowd out the other parameters.
constexpr std::size_t most_flagged_texts = 16;

}  // namespace

Encoding::Encoding(const Lattice& lattice) : m_lattice(lattice) {
  for (std::size_t axis = 0; axis < lattice.axes().size(); ++axis) {
    const Values& values = lattice.axes()[axis].values;
    const auto add = [&](Feature::Kind kind, auto level_at) {
      Feature feature{axis, kind};
      for (std::size_t step = 0; step < values.size(); ++step) {
        feature.levels.push_back(level_at(step));
      }
      if (std::ranges::min(feature.levels) < std::ranges::max(feature.levels)) {
        m_features.push_back(std::move(feature));
      }
    };
    if (!lattice.axes()[axis].ordered && values.size() > 2 && values.size() <= most_flagged_texts) {
      for (std::size_t text = 0; text < values.size(); ++text) {
        add(Feature::Kind::text, [&](std::size_t step) { return step == text ? 1 : 0; });
      }
      continue;
    }
    add(Feature::Kind::position, [&](std::size_t step) {
      return static_cast<double>(step) / static_cast<double>(values.size() - 1);
    });
    if (values.size() > 2) {
      add(Feature::Kind::power_of_two,
          [&](std::size_t step) { return suits_hardware(values[step]) ? 1 : 0; });
    }
  }
}

analysis::FeatureRows Encoding::rows(std::span<const PointIndex> points) const {
  analysis::FeatureRows rows(width());
  std::vector<double> row(width());
  for (const PointIndex point : points) {
    const Lattice::Place place = m_lattice.place_of(point);
    std::ranges::transform(m_features, row.begin(), [&](const Feature& feature) {
      return feature.levels[place[feature.axis]];
    });
    rows.push_back(row);
  }
  return rows;
}

}  // namespace portune::orchestrator
