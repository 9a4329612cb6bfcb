#include "core/error.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <numeric>
#include <system_error>
#include <utility>
#include <vector>

namespace portune {
namespace {

bool same_letter(char left, char right) {
  return std::tolower(static_cast<unsigned char>(left)) ==
         std::tolower(static_cast<unsigned char>(right));
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (same_letter(letter, to[i - 1]) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

void throw_errno(std::string_view action) {
  const std::error_code code(errno, std::generic_category());
  throw SystemError(std::string(action) + ": " + code.message());
}

std::string suggestion(std::string_view name, std::span<const std::string> known) {
  constexpr std::size_t longest_name = 200;
  if (name.size() > longest_name) {
    return {};
  }
  // Two edits cover a swapped pair of letters; in a short name they would match anything.
  std::size_t limit = name.size() < 4 ? 1 : std::max<std::size_t>(2, name.size() / 4);
  std::string text;
  for (const std::string& candidate : known) {
    if (const std::size_t distance = edit_distance(name, candidate); distance <= limit) {
      text = "; did you mean '" + candidate + "'?";
      if (distance == 0) {
        break;
      }
      limit = distance - 1;
    }
  }
  return text;
}

}  // namespace portune
