#include "orchestrator/strategies/encoding.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace portune::orchestrator {
namespace {

/// Past this, a flag for each text would crowd out the other parameters.
constexpr std::size_t most_flagged_texts = 16;

bool is_power_of_two(const Value& value) {
  const auto* const number = std::get_if<std::int64_t>(&value);
  return number != nullptr && (*number <= 0 || std::has_single_bit(static_cast<std::uint64_t>(*number)));
}

}  // namespace

Encoding::Encoding(const Lattice& lattice) : m_lattice(lattice) {
  for (std::size_t axis = 0; axis < lattice.axes().size(); ++axis) {
    const Values& values = lattice.axes()[axis].values;
    const auto add = [&](auto level_at) {
      Feature feature{axis};
      for (std::size_t step = 0; step < values.size(); ++step) {
        feature.levels.push_back(level_at(step));
      }
      if (std::ranges::min(feature.levels) < std::ranges::max(feature.levels)) {
        m_features.push_back(std::move(feature));
      }
    };
    if (!lattice.axes()[axis].ordered && values.size() > 2 && values.size() <= most_flagged_texts) {
      for (std::size_t text = 0; text < values.size(); ++text) {
        add([&](std::size_t step) { return step == text ? 1 : 0; });
      }
      continue;
    }
    add([&](std::size_t step) {
      return static_cast<double>(step) / static_cast<double>(values.size() - 1);
    });
    if (values.size() > 2) {
      add([&](std::size_t step) { return is_power_of_two(values[step]) ? 1 : 0; });
    }
  }
}

analysis::FeatureRows Encoding::rows(std::span<const PointIndex> points) const {
  analysis::FeatureRows rows(width());
  std::vector<double> row(width());
  for (const PointIndex point : points) {
    const Lattice::Place place = m_lattice.place_of(point);
    std::ranges::transform(m_features, row.begin(),
                           [&](const Feature& feature) { return feature.levels[place[feature.axis]]; });
    rows.push_back(row);
  }
  return rows;
}

}  // namespace portune::orchestrator
