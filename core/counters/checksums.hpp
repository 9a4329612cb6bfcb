// A few figures by which a later run can tell that an output without a reference has changed. They
// are stored as counters of finalists, and are left out wherever counters are shown or learnt from.
#pragma once

#include <array>
#include <string_view>

namespace portune::checksum {

inline constexpr const char* source = "checksum";

// The output's name follows each of these.
inline constexpr std::array<std::string_view, 2> sums = {"checksum_1_of_", "checksum_2_of_"};
/// How far either sum may move while the output stays within its tolerance.
inline constexpr std::string_view margin = "checksum_margin_of_";
/// The sums leave out NaNs and infinities. This digest of those must not move at all.
inline constexpr std::string_view non_finite = "checksum_non_finite_of_";

}  // namespace portune::checksum
