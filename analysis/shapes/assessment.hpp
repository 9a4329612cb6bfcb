// How well a model picks for shapes that it was not trained on, beside two simpler rules.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "analysis/shapes/grid_formula.hpp"

namespace portune::analysis::shapes {

/// The model, the winner of the nearest tuned shape, and the best configuration on average.
inline constexpr std::array<std::string_view, 3> chooser_names = {"model", "nearest_shape",
                                                                  "best_single"};

struct Choice {
  /// Its share of the best speed that was measured at the shape; 0 if it failed, or there was none.
  double merit = 0;
  /// False if the first choice was not measured there. The first that was then stands in.
  bool is_first = true;
};

struct Verdict {
  Shape shape;
  DeviceClass device_class;
  double best_ms = 0;
  /// How many configurations that is the best of.
  std::size_t tried = 0;
  std::array<Choice, chooser_names.size()> choices;
};

/// Each shape is judged by a model that was trained without it. Empty if there are too few shapes.
[[nodiscard]] std::vector<Verdict> cross_validate(const DataSet& data, const GridFormula& grid);

/// For the cases of `test` that `training`, from which the model comes, lacks. Throws InputError if
/// the two are not of one problem.
[[nodiscard]] std::vector<Verdict> assess(const Model& model, const DataSet& training,
                                          const DataSet& test);

struct Tally {
  /// Of the merits that are above 0.
  double geometric_mean = 0;
  double worst = 1;
  /// How many choices reach 95% of the best speed, were stand-ins, and had no merit.
  std::size_t close = 0;
  std::size_t stand_ins = 0;
  std::size_t failures = 0;
};

/// `chooser` is a position in `chooser_names`.
[[nodiscard]] Tally tally(std::span<const Verdict> verdicts, std::size_t chooser);

}  // namespace portune::analysis::shapes
