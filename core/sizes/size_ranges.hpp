// Draws sizes from `--size` arguments that hold ranges, such as "m=16..4096,k=64..8192:32".
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace portune {

[[nodiscard]] bool has_size_range(std::string_view request);

/// The requests with a value in place of each range. Successive `draw`s cover the ranges evenly on
/// a logarithmic scale, and mix round values with odd ones. Throws InputError for a faulty range.
[[nodiscard]] std::vector<std::string> draw_sizes(std::span<const std::string> requests,
                                                  std::uint64_t seed, std::uint64_t draw);

}  // namespace portune
