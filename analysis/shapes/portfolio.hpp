// The configurations that a model may pick for one class of device.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/shapes/data_set.hpp"

namespace portune::analysis::shapes {

struct Candidate {
  Values configuration;
  /// Of its main kernel.
  Needs needs;
  /// The most that it was seen to take.
  double most_group_items = 0;
  double most_local_bytes = 0;
  /// Empty unless those grow with the sizes. It then fits only shapes that one of these contains.
  std::vector<Shape> proven;

  [[nodiscard]] bool is_proven_at(std::span<const std::int64_t> shape) const;
};

struct Portfolio {
  /// Those that the network chooses among.
  std::vector<Candidate> contenders;
  /// For shapes at which none of those meets the conditions, in order of preference.
  std::vector<Candidate> reserves;
};

/// For each of the data's configurations on one target, whether or not it may be picked.
[[nodiscard]] std::vector<Candidate> candidates_on(const DataSet& data, std::size_t target);

/// Of those that were never wrong and never failed on the target, few enough to score quickly, and
/// such that each shape has a good one. `candidates` is what `candidates_on` gave.
[[nodiscard]] Portfolio choose_portfolio(const DataSet& data, std::size_t target,
                                         std::span<const Candidate> candidates);

}  // namespace portune::analysis::shapes
