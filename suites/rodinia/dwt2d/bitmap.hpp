// Reads the pictures that Rodinia's dwt2d takes.
#pragma once

#include <cstdint>
#include <portune/workload.hpp>
#include <vector>

namespace portune::suites {

inline constexpr std::int64_t colours = 3;

struct Bitmap {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  /// Red, green and blue for each pixel, from the top left.
  std::vector<std::uint8_t> samples;
};

/// Takes an uncompressed BMP file of 24 bits a pixel.
[[nodiscard]] Bitmap read_bitmap(const InputFile& file);

}  // namespace portune::suites
