// What a model says of launches that have not run, and which of them it would choose.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/two_stage/model.hpp"

namespace portune::analysis::two_stage {

/// Why a forecast is to be trusted less. Of several, the last in this list is given.
enum class Caution : std::uint8_t {
  none,
  /// A size or a parameter lies beyond those of the valid results that it was trained on.
  extrapolated,
  new_device,
  new_problem,
  may_fail,
  /// It has been seen to.
  fails,
};

/// Empty for none.
[[nodiscard]] std::string_view to_text(Caution caution);

struct Forecast {
  std::string problem;
  std::string device;
  /// Those of the problem's layout.
  std::vector<Setting> settings;
  /// Nothing for one that is known to fail.
  Outcome outcome = no_outcome;
  Knowledge knowledge = Knowledge::all_static;
  Caution caution = Caution::none;
  /// From 1, by time among the forecasts for its problem, device and size. One that may fail has
  /// none.
  std::optional<std::size_t> rank;
  /// That of the best ranked among the forecasts that differ from it in nothing else, as in `32x8`.
  std::string best_block;
};

/// One for each case. Throws InputError if the model has nothing to go by for one of them.
[[nodiscard]] std::vector<Forecast> forecast(const Model& model, std::span<const Case> cases);

}  // namespace portune::analysis::two_stage
