// The configurations of blas/gemm.
#pragma once

#include <cstdint>
#include <portune/configuration.hpp>
#include <string>
#include <vector>

namespace portune::suites {

/// Bounds the partial products of a split K, in floats. A product that would need more has enough
/// tiles to fill any device.
inline constexpr std::int64_t most_partials = std::int64_t{1} << 23;
inline constexpr std::int64_t most_splits = 128;
/// Enough to fill the largest cards many times.
inline constexpr std::int64_t most_split_groups = 2048;
/// A share of K that is any shorter costs more to add up than to compute.
inline constexpr std::int64_t least_share = 32;

[[nodiscard]] std::vector<Parameter> gemm_parameters();
[[nodiscard]] std::vector<std::string> gemm_conditions();

}  // namespace portune::suites
