#include "store/import/untimed_csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/support/text.hpp"
#include "store/csv.hpp"
#include "store/import/csv_columns.hpp"
#include "store/import/csv_lines.hpp"
#include "store/import/vocabulary.hpp"

namespace portune::store {
namespace {

constexpr int lines_to_find_names = 100;

/// 0 if it holds a number, as no header does.
std::size_t count_of_names(const CsvLine& line) {
  return std::ranges::any_of(
             line.cells,
             [](const std::string& cell) { return parse_number<double>(cell).has_value(); })
             ? 0
             : line.cells.size() - static_cast<std::size_t>(std::ranges::count(line.cells, ""));
}

void append_quoted(std::string& text, std::span<const std::string> cells, char separator) {
  for (const std::string& cell : cells) {
    text += quoted_cell(cell) + separator;
  }
}

std::string rewritten(const CsvLine& header, CsvLines body) {
  const std::size_t width = header.cells.size();
  std::vector<std::string> names = header.cells;
  // Beside `workload`, a parameter with one value would be taken for a counter.
  std::ranges::replace(names, "workload", "problem", keyword);
  std::string text(header.number - 1, '\n');
  append_quoted(text, names, body.separator());
  text += "time_ms";
  std::size_t number = header.number;
  while (std::optional<CsvLine> line = body.next()) {
    if (line->cells == header.cells) {
      continue;
    }
    const auto surplus = std::span(line->cells).subspan(std::min(width, line->cells.size()));
    if (!std::ranges::all_of(surplus, &std::string::empty)) {
      throw InputError(fmt::format("line {}: {} cells stand under {} columns", line->number,
                                   line->cells.size(), width));
    }
    line->cells.resize(width);
    text.append(line->number - std::exchange(number, line->number), '\n');
    append_quoted(text, line->cells, body.separator());
  }
  return text + '\n';
}

}  // namespace

std::optional<std::string> with_empty_times(std::string_view text) {
  // Titles may stand above the header, which is the first line with the most names.
  std::array readings = {CsvLines(text, ','), CsvLines(text, ';'), CsvLines(text, '\t')};
  std::optional<std::pair<CsvLine, CsvLines>> widest;
  for (int tried = 0; tried <= lines_to_find_names; ++tried) {
    for (CsvLines& lines : readings) {
      const std::optional<CsvLine> line = lines.next();
      if (line && is_header(line->cells)) {
        return std::nullopt;
      }
      if (line && count_of_names(*line) > (widest ? count_of_names(widest->first) : 0)) {
        widest = {*line, lines};
      }
    }
  }
  return widest ? std::optional(rewritten(widest->first, widest->second)) : std::nullopt;
}

}  // namespace portune::store
