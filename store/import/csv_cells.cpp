#include "store/import/csv_cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/error.hpp"
#include "core/support/text.hpp"
#include "store/csv.hpp"
#include "store/import/vocabulary.hpp"

namespace portune::store {
namespace {

constexpr std::size_t group_size = 3;

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Whether `whole` is an integer with `mark` between its thousands.
bool is_grouped(std::string_view whole, char mark) {
  if (whole.find(mark) == std::string_view::npos) {
    return false;
  }
  const std::vector<std::string_view> groups = split(whole.substr(whole[0] == '-' ? 1 : 0), mark);
  return std::ranges::all_of(groups, is_digits) && groups[0].size() <= group_size &&
         groups[0][0] != '0' && std::all_of(groups.begin() + 1, groups.end(), [](auto group) {
           return group.size() == group_size;
         });
}

/// Spreadsheets put a no-break space between thousands where the decimal mark is a comma.
std::string without_thousands_spaces(std::string_view cell) {
  std::string text(cell);
  for (const std::string_view space : {"\u00A0", "\u202F"}) {
    for (std::size_t at = text.find(space); at != std::string::npos; at = text.find(space, at)) {
      text.erase(at, space.size());
    }
  }
  return text;
}

/// "007" is a name, which a number would not preserve.
bool has_leading_zero(std::string_view cell) {
  return cell.size() > 1 && cell[0] == '0' && is_digits(cell);
}

}  // namespace

std::string cell_text(std::string_view cell) {
  const bool is_defused = cell.starts_with('\'') && needs_apostrophe(cell.substr(1));
  return std::string(cell.substr(is_defused ? 1 : 0));
}

bool is_missing(std::string_view cell) {
  const std::string word = keyword(cell);
  return word.empty() || word == "na" || word == "n_a" || word == "null" || word == "none";
}

std::optional<char> decimal_mark_in(std::string_view cell) {
  const std::size_t last = cell.find_last_of(".,");
  if (last == std::string_view::npos || is_grouped(cell, cell[last]) ||
      !Notation(cell[last], ';').number(cell)) {
    return std::nullopt;
  }
  return cell[last];
}

Notation::Notation(std::optional<char> shown_mark, char separator)
    : m_decimal_mark(shown_mark.value_or(separator == ';' ? ',' : '.')),
      m_group_mark(m_decimal_mark == '.' ? ',' : '.'),
      m_is_shown(shown_mark.has_value()) {}

std::optional<double> Notation::number(std::string_view cell) const {
  return parse_number<double>(plain(cell));
}

Value Notation::value(std::string_view cell, bool among_numbers) const {
  const bool is_list = m_group_mark == ',' && cell.find(',') != std::string_view::npos &&
                       !(among_numbers && is_grouped(cell.substr(0, cell.find('.')), ','));
  if (!has_leading_zero(cell) && !is_list) {
    const std::string digits = plain(cell);
    if (const std::optional<std::int64_t> integer = parse_number<std::int64_t>(digits)) {
      return *integer;
    }
    const std::optional<double> real = parse_number<double>(digits);
    if (real && std::isfinite(*real) && !is_digits(digits)) {
      return *real;
    }
  }
  if (cell == "True" || cell == "TRUE" || cell == "False" || cell == "FALSE") {
    return cell[0] == 'T';
  }
  return cell_text(cell);
}

std::string Notation::plain(std::string_view cell) const {
  std::string text = without_thousands_spaces(cell);
  if (is_grouped(std::string_view(text).substr(0, text.find(m_decimal_mark)), m_group_mark)) {
    const bool has_decimals = text.find(m_decimal_mark) != std::string::npos;
    if (std::erase(text, m_group_mark) == 1 && !has_decimals && !m_is_shown) {
      throw InputError(fmt::format(
          "'{}' may have decimals or thousands; write {}0 for the first, or {} for the second",
          cell, cell, text));
    }
  }
  std::ranges::replace(text, ',', '.');
  return text;
}

}  // namespace portune::store
