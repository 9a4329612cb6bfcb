// Seeded inputs. Give each buffer a seed of its own, such as its BufferId.
#pragma once

#include <cstdint>
#include <span>

namespace portune::suites {

/// Uniform between `low` and `high`.
void fill_reals(std::span<float> values, std::uint64_t seed, double low, double high);
/// Uniform from `least` to `most`, both included.
void fill_integers(std::span<std::int32_t> values, std::uint64_t seed, std::int32_t least,
                   std::int32_t most);

}  // namespace portune::suites
