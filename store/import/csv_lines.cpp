#include "store/import/csv_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"

namespace portune::store {
namespace {

/// As many as a spreadsheet has.
constexpr std::size_t most_columns = 16384;

std::string_view trimmed(std::string_view text) {
  constexpr std::array<std::string_view, 3> paddings = {" ", "\t", "\u00A0"};
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    for (const std::string_view padding : paddings) {
      text.remove_prefix(text.starts_with(padding) ? padding.size() : 0);
      text.remove_suffix(text.ends_with(padding) ? padding.size() : 0);
    }
  }
  return text;
}

}  // namespace

std::optional<CsvLine> CsvLines::next() {
  while (!m_rest.empty()) {
    if (CsvLine line = read_line(); !std::ranges::all_of(line.cells, &std::string::empty)) {
      return line;
    }
  }
  return std::nullopt;
}

CsvLine CsvLines::read_line() {
  CsvLine line{.number = m_line};
  do {
    if (line.cells.size() == most_columns) {
      throw InputError(fmt::format("line {}: the limit is {} columns", line.number, most_columns));
    }
    line.cells.push_back(read_cell());
  } while (skip(m_separator));
  const bool has_return = skip('\r');
  line.is_ended = skip('\n') || has_return;
  ++m_line;
  return line;
}

std::string CsvLines::read_cell() {
  while (skip(' ')) {
  }
  std::string cell = skip('"') ? read_quoted() : "";
  const std::string_view plain(m_rest.begin(), std::ranges::find_if(m_rest, [this](char letter) {
                                 return letter == m_separator || letter == '\n' || letter == '\r';
                               }));
  m_rest.remove_prefix(plain.size());
  return cell.append(trimmed(plain));
}

std::string CsvLines::read_quoted() {
  std::string cell;
  while (true) {
    const std::size_t end = m_rest.find('"');
    if (end == std::string_view::npos) {
      throw InputError(fmt::format("line {}: a quote is never closed", m_line));
    }
    cell += m_rest.substr(0, end);
    m_rest.remove_prefix(end + 1);
    if (!skip('"')) {
      m_line += static_cast<std::size_t>(std::ranges::count(cell, '\n'));
      return cell;
    }
    cell += '"';
  }
}

bool CsvLines::skip(char letter) {
  const bool is_next = m_rest.starts_with(letter);
  m_rest.remove_prefix(is_next ? 1 : 0);
  return is_next;
}

}  // namespace portune::store
