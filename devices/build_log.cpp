#include "devices/build_log.hpp"

#include <algorithm>
#include <vector>

#include "core/support/text.hpp"

namespace portune::devices {
namespace {

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace

std::string first_error(std::string_view log) {
  constexpr std::size_t longest = 400;
  const std::vector<std::string_view> lines = split(log, '\n');
  // From the most telling to the least: a warning may quote source that mentions an error.
  for (const std::string_view mark : {": undefined reference to ", "error:", "Error:",
                                      "ptxas error", "ptxas fatal", "error", "Error", " "}) {
    const auto found = std::ranges::find_if(lines, [&](auto line) { return contains(line, mark); });
    if (found != lines.end()) {
      return std::string(found->substr(0, longest));
    }
  }
  return {};
}

bool names_an_error(std::string_view log) {
  return contains(log, "error") || contains(log, "Error");
}

bool exceeds_device(std::string_view log) {
  return contains(log, "uses too much shared data") ||                         // NVIDIA
         contains(log, "uses too much global constant data") ||                // NVIDIA
         (contains(log, "local memory (") && contains(log, "exceeds limit"));  // AMD
}

ConfigurationFailure build_failure(std::string_view log, const std::string& otherwise) {
  const std::string error = first_error(log);
  return {exceeds_device(log) ? Status::invalid : Status::compile_failed,
          error.empty() ? otherwise : error};
}

std::optional<int> registers_used(std::string_view log) {
  std::optional<int> most;
  for (const std::string_view line : split(log, '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    for (std::size_t i = 0; i + 2 < words.size(); ++i) {
      if (words[i] == "Used" && words[i + 2].starts_with("registers")) {
        most = std::max(most, parse_number<int>(words[i + 1]));
      }
    }
  }
  return most;
}

}  // namespace portune::devices
