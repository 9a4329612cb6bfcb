#include "suites/common/fill.hpp"

#include <cstddef>
#include <portune/random.hpp>

namespace portune::suites {

void fill_reals(std::span<float> values, std::uint64_t seed, double low, double high) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<float>(low + (high - low) * random_unit(seed, i));
  }
}

void fill_integers(std::span<std::int32_t> values, std::uint64_t seed, std::int32_t least,
                   std::int32_t most) {
  const auto choices = static_cast<double>(std::int64_t{most} - least + 1);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<std::int32_t>(
        least + static_cast<std::int64_t>(choices * random_unit(seed, i)));
  }
}

}  // namespace portune::suites
