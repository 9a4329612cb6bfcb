// Whether two texts say the same, whatever their spacing and within a tolerance for their numbers.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "portune/buffer.hpp"

namespace portune::worker {

/// Nothing unless all of `text`, less the space around it, is a number as C or Fortran prints one.
[[nodiscard]] std::optional<double> printed_number(std::string_view text);

/// Describes the first difference, as in "line 3: 7.5, expected 7.25 within 7.25e-06".
[[nodiscard]] std::optional<std::string> find_difference(std::string_view actual,
                                                         std::string_view expected,
                                                         const Tolerance& tolerance);

/// Whether it has NaNs, and no other number but integers, such as sizes and indices.
[[nodiscard]] bool has_only_nans(std::string_view text);

/// A program's words as part of a reason: short, and valid UTF-8 that cannot steer a terminal.
[[nodiscard]] std::string one_line(std::string_view text);

}  // namespace portune::worker
