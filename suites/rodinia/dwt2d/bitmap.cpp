#include "suites/rodinia/dwt2d/bitmap.hpp"

#include <cstddef>
#include <cstdlib>
#include <string>
#include <string_view>

#include "suites/common/sizes.hpp"

namespace portune::suites {
namespace {

/// A little-endian integer of the header.
struct Field {
  std::size_t offset;
  std::size_t bytes;
};

constexpr Field first_row{10, 4};
constexpr Field pixels_across{18, 4};
/// Negative if the rows run from the top.
constexpr Field pixels_down{22, 4};
constexpr Field bits_per_pixel{28, 2};
constexpr Field compression{30, 4};
constexpr std::int64_t header_bytes = 54;
constexpr std::int64_t row_alignment = 4;

std::int64_t value_of(Field field, std::string_view contents) {
  std::uint32_t bits = 0;
  for (std::size_t byte = field.bytes; byte-- > 0;) {
    bits = bits << 8U | static_cast<std::uint8_t>(contents[field.offset + byte]);
  }
  return static_cast<std::int32_t>(bits);
}

}  // namespace

Bitmap read_bitmap(const InputFile& file) {
  const std::string_view contents = file.contents;
  const std::string place = std::string(file.path) + ": ";
  require(contents.starts_with("BM") && std::ssize(contents) >= header_bytes,
          place + "this is not a BMP file; save it as one, with 24 bits a pixel");
  require(value_of(bits_per_pixel, contents) == 8 * colours && value_of(compression, contents) == 0,
          place + "a BMP file must be uncompressed, with 24 bits a pixel");

  const bool from_the_top = value_of(pixels_down, contents) < 0;
  Bitmap bitmap{std::abs(value_of(pixels_down, contents)), value_of(pixels_across, contents)};
  const std::string shape = std::to_string(bitmap.columns) + " x " + std::to_string(bitmap.rows);
  const std::int64_t start = value_of(first_row, contents);
  const std::int64_t pitch = rounded_up(colours * bitmap.columns, row_alignment);
  require(bitmap.rows > 0 && bitmap.columns > 0 && start >= header_bytes &&
              bitmap.rows <= (std::ssize(contents) - start) / pitch,
          place + "the file does not hold the " + shape + " pixels that its header declares");

  for (std::int64_t row = 0; row < bitmap.rows; ++row) {
    const char* pixel =
        contents.data() + start + (from_the_top ? row : bitmap.rows - 1 - row) * pitch;
    for (std::int64_t column = 0; column < bitmap.columns; ++column, pixel += colours) {
      // The file has blue first.
      for (const char sample : {pixel[2], pixel[1], pixel[0]}) {
        bitmap.samples.push_back(static_cast<std::uint8_t>(sample));
      }
    }
  }
  return bitmap;
}

}  // namespace portune::suites
