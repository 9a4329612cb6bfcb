#include "core/arrays/pgm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/support/text.hpp"
#include "core/workload/element.hpp"

namespace portune {
namespace {

constexpr std::uint16_t whitest_in_8_bits = 255;
constexpr std::uint16_t whitest_in_16_bits = 65535;

class PgmReader {
 public:
  explicit PgmReader(std::string_view contents) : m_contents(contents), m_rest(contents) {}

  Array read() {
    m_rest = without_byte_order_mark(m_rest);
    const std::string_view form = word();
    if (form != "P2" && form != "P5") {
      throw InputError(form == "P3" || form == "P6" ? "is a colour picture; convert it to grey"
                                                    : "does not begin with P2 or P5, as PGM does");
    }
    constexpr std::int64_t longest_side = std::numeric_limits<std::int32_t>::max();
    const std::int64_t width = number("the width", 1, longest_side);
    const std::int64_t height = number("the height", 1, longest_side);
    const std::int64_t white = number("the largest value", 1, whitest_in_16_bits);
    const ElementType type = white > whitest_in_8_bits ? ElementType::uint16 : ElementType::uint8;
    Array array = form == "P2" ? converted(read_plain({height, width}, white), type)
                               : read_binary(type, {height, width}, white);
    if (!word().empty()) {
      throw InputError(fmt::format("goes on after its {} x {} pixels", width, height));
    }
    return array;
  }

 private:
  static constexpr std::string_view blanks = " \t\r\n\v\f";
  static constexpr std::string_view word_ends = " \t\r\n\v\f#";

  std::string_view take(std::size_t length) {
    const std::string_view taken = m_rest.substr(0, length);
    m_rest.remove_prefix(taken.size());
    return taken;
  }

  void skip_comment() { take(m_rest.starts_with('#') ? m_rest.find_first_of("\r\n") : 0); }

  /// Empty at the end.
  std::string_view word() {
    for (take(m_rest.find_first_not_of(blanks)); m_rest.starts_with('#');
         take(m_rest.find_first_not_of(blanks))) {
      skip_comment();
    }
    return take(m_rest.find_first_of(word_ends));
  }

  std::int64_t number(std::string_view meaning, std::int64_t least, std::int64_t most) {
    const std::string_view text = word();
    const std::optional<std::int64_t> value = parse_number<std::int64_t>(text);
    if (!value || *value < least || *value > most) {
      const std::string_view before = m_contents.substr(0, m_contents.size() - m_rest.size());
      throw InputError(
          fmt::format("line {}: expected {}, from {} to {}, and found {}",
                      1 + std::ranges::count(before, '\n'), meaning, least, most,
                      text.empty() ? "the end" : fmt::format("{:?}", text.substr(0, 20))));
    }
    return *value;
  }

  Array read_plain(const ArrayShape& shape, std::int64_t white) {
    if (shape[0] * shape[1] > std::ssize(m_rest)) {
      throw InputError(fmt::format("is too short for {} x {} pixels", shape[1], shape[0]));
    }
    Array array = zeroed_array(ElementType::uint16, shape);
    for (std::uint16_t& sample : array.elements<std::uint16_t>()) {
      sample = static_cast<std::uint16_t>(number("a pixel", 0, white));
    }
    return array;
  }

  Array read_binary(ElementType type, const ArrayShape& shape, std::int64_t white) {
    const std::size_t bytes = static_cast<std::size_t>(shape[0] * shape[1]) * size_of(type);
    skip_comment();
    // One blank ends the header, but some programs write both of a Windows line's end.
    take(m_rest.starts_with("\r\n") && m_rest.size() > bytes + 1 ? 2 : 1);
    Array array = array_of(type, shape, take(bytes));
    reverse_byte_order(array);
    const std::int64_t brightest = type == ElementType::uint8
                                       ? std::ranges::max(array.elements<std::uint8_t>())
                                       : std::ranges::max(array.elements<std::uint16_t>());
    if (brightest > white) {
      throw InputError(fmt::format("holds the value {}, above the largest that it states, {}",
                                   brightest, white));
    }
    return array;
  }

  std::string_view m_contents;
  std::string_view m_rest;
};

}  // namespace

Array read_pgm(std::string_view contents) { return PgmReader(contents).read(); }

Picture pgm_of(const Array& array) {
  Picture picture;
  std::vector<std::uint16_t> samples;
  samples.reserve(array.length());
  std::uint16_t white = array.type == ElementType::uint16 ? whitest_in_16_bits : whitest_in_8_bits;
  with_element_type(array.type, [&]<class T>(T) {
    for (const T element : array.elements<T>()) {
      const auto value = static_cast<double>(element);
      const double sample = value > 0 ? std::min<double>(std::round(value), whitest_in_16_bits) : 0;
      picture.altered += sample != value ? 1 : 0;
      white = std::max(white, samples.emplace_back(static_cast<std::uint16_t>(sample)));
    }
  });
  picture.contents = fmt::format("P5\n{} {}\n{}\n", array.shape.at(1), array.shape.at(0), white);
  for (const std::uint16_t sample : samples) {
    if (white > whitest_in_8_bits) {
      picture.contents += static_cast<char>(sample / 256);
    }
    picture.contents += static_cast<char>(sample % 256);
  }
  return picture;
}

}  // namespace portune
