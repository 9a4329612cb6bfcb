// CSV as RFC 4180 has it, with any separator and any line ending.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace portune::store {

struct CsvLine {
  /// From 1. Quoted cells may run on over further lines.
  std::size_t number = 0;
  /// Without their quotes, and without any padding outside them.
  std::vector<std::string> cells;
  /// False if the text ends without a line ending, as it does if it was cut.
  bool is_ended = false;
};

/// A position in a CSV text, from which a copy reads on independently.
class CsvLines {
 public:
  CsvLines(std::string_view text, char separator) : m_rest(text), m_separator(separator) {}

  [[nodiscard]] char separator() const { return m_separator; }

  /// The next line that is not blank. Throws InputError if a quote is never closed, or there are
  /// too many cells.
  [[nodiscard]] std::optional<CsvLine> next();

 private:
  CsvLine read_line();
  std::string read_cell();
  std::string read_quoted();
  bool skip(char letter);

  std::string_view m_rest;
  char m_separator;
  std::size_t m_line = 1;
};

}  // namespace portune::store
