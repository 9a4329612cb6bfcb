#include "core/sizes/size_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "core/expression/lexer.hpp"
#include "core/support/file_io.hpp"
#include "core/support/text.hpp"

namespace portune {
namespace {

/// A spreadsheet's errors begin as comments do, and their rows must not vanish.
std::string_view without_comment(std::string_view line) {
  constexpr std::array errors = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                 "#NUM!",   "#REF!", "#VALUE!"};
  const std::size_t mark = std::min(line.find('#'), line.size());
  const auto begins_it = [&](const char* error) { return line.substr(mark).starts_with(error); };
  return std::ranges::any_of(errors, begins_it) ? line : line.substr(0, mark);
}

/// Between blanks, commas and semicolons. An equals sign, and an `x` that stands alone, bind.
std::vector<std::string> cells_of_line(std::string_view line) {
  constexpr std::string_view gaps = " \t\r,;\"";
  std::vector<std::string> cells;
  bool is_open = false;
  for (line = without_comment(line); !line.empty();) {
    const std::string_view cell = line.substr(0, line.find_first_of(gaps));
    line.remove_prefix(std::min(cell.size() + 1, line.size()));
    if (cell.empty()) {
      continue;
    }
    const bool is_times = cell == "x" && !cells.empty() && !expression::is_identifier(cells.back());
    if (cells.empty() || !(is_open || is_times || cell.starts_with('='))) {
      cells.emplace_back();
    }
    cells.back() += cell;
    is_open = is_times || cell.ends_with('=');
  }
  return cells;
}

std::string request_in_line(std::vector<std::string> cells, std::span<const std::string> header,
                            const std::string& place) {
  if (!header.empty() && cells.size() != header.size()) {
    throw InputError(
        fmt::format("{}: {} values for the {} names above", place, cells.size(), header.size()));
  }
  for (std::size_t i = 0; i < header.size(); ++i) {
    cells[i] = header[i] + '=' + cells[i];
  }
  return fmt::format("{}",
                     fmt::join(cells, cells.front().find('=') != std::string::npos ? "," : "x"));
}

std::string read_size_file(const std::string& path) {
  try {
    std::string text = read_file(path);
    if (text.find('\0') != std::string::npos) {
      throw InputError(fmt::format("--size: {} is not text in UTF-8", path));
    }
    // Some spreadsheets end their lines with CR alone.
    if (text.find('\n') == std::string::npos) {
      std::ranges::replace(text, '\r', '\n');
    }
    return std::string(without_byte_order_mark(text));
  } catch (const SystemError& error) {
    throw InputError(fmt::format("--size: {}", error.what()));
  }
}

}  // namespace

std::vector<ListedSize> sizes_in_file(const std::string& path) {
  const std::string text = read_size_file(path);
  const auto is_name = [](const std::string& cell) { return expression::is_identifier(cell); };
  std::vector<ListedSize> all;
  std::vector<std::string> header;
  std::size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    const std::string place = fmt::format("{}:{}", path, ++number);
    std::vector<std::string> cells = cells_of_line(line);
    if (all.empty() && header.empty() && cells.size() > 1 && std::ranges::all_of(cells, is_name)) {
      header = std::move(cells);
    } else if (!cells.empty()) {
      all.push_back({{request_in_line(std::move(cells), header, place)}, place});
    }
    if (all.size() > most_listed_sizes) {
      throw InputError(fmt::format("{}: past the limit of {} sizes", place, most_listed_sizes));
    }
  }
  if (all.empty()) {
    throw InputError(fmt::format("--size: {} lists no size", path));
  }
  return all;
}

}  // namespace portune
