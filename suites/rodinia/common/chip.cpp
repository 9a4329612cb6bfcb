#include "suites/rodinia/common/chip.hpp"

#include "suites/common/buffers.hpp"
#include "suites/common/fill.hpp"

namespace portune::suites::chip {

std::vector<Buffer> declare_buffers(std::int64_t cells, const Tolerance& tolerance,
                                    std::int64_t halo) {
  return {partitioned(input_buffer("power", ElementType::float32, cells), halo),
          partitioned(updated_buffer("temperature", ElementType::float32, cells, tolerance), halo),
          partitioned(scratch_buffer("next_temperature", ElementType::float32, cells), halo)};
}

void fill_buffers(std::span<const HostBuffer> buffers, const GivenCells& given) {
  if (given.watts.empty()) {
    // Noise, so that no cell can pass for its neighbour.
    fill_reals(buffers[power].as<float>(), power, 0, 0.05);
    fill_reals(buffers[temperature].as<float>(), temperature, 320, 345);
  } else {
    std::ranges::copy(given.watts, buffers[power].as<float>().begin());
    std::ranges::copy(given.degrees, buffers[temperature].as<float>().begin());
  }
}

}  // namespace portune::suites::chip
