// Ways to hold results out of training.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "analysis/two_stage/data_set.hpp"

namespace portune::analysis::two_stage {

/// docs/two-stage.md says how each is held out. The numbers are stored in files.
enum class HeldOut : std::uint8_t {
  configurations = 0,
  inner_sizes = 1,
  largest_sizes = 2,
  devices = 3,
  problems = 4,
};

inline constexpr std::array all_held_out = {HeldOut::configurations, HeldOut::inner_sizes,
                                            HeldOut::largest_sizes, HeldOut::devices,
                                            HeldOut::problems};

[[nodiscard]] std::string_view to_text(HeldOut held_out);

/// Examples to fit to, and others to predict.
struct Split {
  Examples training;
  Examples held_out;
};

/// None if the data has too few of what is to be held out.
[[nodiscard]] std::vector<Split> splits_of(const DataSet& data, HeldOut held_out);

}  // namespace portune::analysis::two_stage
