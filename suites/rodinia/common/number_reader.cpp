#include "suites/rodinia/common/number_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <limits>
#include <stdexcept>

namespace portune::suites {
namespace {

constexpr std::string_view white_space = " \t\r\n";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Whether all of `text` is a number from `least` to `most`, which a NaN is not.
template <class Number>
bool parse(std::string_view text, Number& number, Number least, Number most) {
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && least <= number && number <= most;
}

}  // namespace

NumberReader::NumberReader(const InputFile& file) : m_file(file), m_rest(file.contents) {
  if (m_rest.starts_with(byte_order_mark)) {
    m_rest.remove_prefix(byte_order_mark.size());
  }
}

bool NumberReader::at_end() const {
  return m_rest.find_first_not_of(white_space) == std::string_view::npos;
}

bool NumberReader::at_end_of_line() const {
  const std::size_t next = m_rest.find_first_not_of(" \t");
  return next == std::string_view::npos || m_rest[next] == '\r' || m_rest[next] == '\n';
}

std::string_view NumberReader::word(std::string_view what) {
  if (at_end()) {
    fail("expected " + std::string(what) + ", but the file ends");
  }
  m_rest.remove_prefix(m_rest.find_first_not_of(white_space));
  const std::string_view text = m_rest.substr(0, m_rest.find_first_of(white_space));
  m_rest.remove_prefix(text.size());
  return text;
}

float NumberReader::real(std::string_view what) {
  constexpr double largest = std::numeric_limits<float>::max();
  const std::string_view text = word(what);
  // As a double, so that a number too small for a float becomes 0 and is not refused.
  double number = 0;
  if (!parse(text, number, -largest, largest)) {
    refuse(what, text);
  }
  return static_cast<float>(number);
}

std::int64_t NumberReader::integer(std::string_view what, std::int64_t least, std::int64_t most) {
  const std::string_view text = word(what);
  std::int64_t number = 0;
  if (!parse(text, number, least, most)) {
    refuse(std::string(what) + " from " + std::to_string(least) + " to " + std::to_string(most),
           text);
  }
  return number;
}

std::vector<float> NumberReader::reals(std::string_view what) {
  std::vector<float> numbers;
  do {
    numbers.push_back(real(what));
  } while (!at_end());
  return numbers;
}

void NumberReader::expect_end_of_line() {
  if (!at_end_of_line()) {
    refuse("the end of the line", word({}));
  }
}

void NumberReader::expect_end() {
  if (!at_end()) {
    refuse("the end of the file", word({}));
  }
}

void NumberReader::fail(const std::string& cause) const {
  const auto count = [&](char end) {
    return std::count(m_file.contents.data(), m_rest.data(), end);
  };
  // Lines end in a line feed, a carriage return, or both.
  const auto line = 1 + std::max(count('\n'), count('\r'));
  throw std::invalid_argument(std::string(m_file.path) + ":" + std::to_string(line) + ": " + cause);
}

void NumberReader::refuse(std::string_view expected, std::string_view found) const {
  constexpr std::size_t most_shown = 40;
  if (m_file.contents.find('\0') != std::string_view::npos) {
    fail("expected " + std::string(expected) +
         ", but the file is binary or in UTF-16; save it as text in UTF-8");
  }
  fail("expected " + std::string(expected) + ", but found '" +
       std::string(found.substr(0, most_shown)) + "'");
}

}  // namespace portune::suites
