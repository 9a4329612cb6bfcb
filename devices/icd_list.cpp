#include "devices/icd_list.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include "core/support/environment.hpp"
#include "core/support/text.hpp"
#include "devices/launcher.hpp"

namespace portune::devices {
namespace {

constexpr const char* icd_variable = "OCL_ICD_FILENAMES";

}  // namespace

std::optional<std::string> uncut_icd_list(std::string_view environment) {
  const std::string prefix = std::string(icd_variable) + "=";
  const std::vector<std::string_view> entries = split(environment, '\0');
  auto entry = std::ranges::find_if(entries, [&](auto text) { return text.starts_with(prefix); });
  if (entry == entries.end()) {
    return std::nullopt;
  }
  std::string list(entry->substr(prefix.size()));
  while (++entry != entries.end() && entry->find('=') == std::string_view::npos) {
    list += entry->empty() ? "" : ":" + std::string(*entry);
  }
  return list;
}

void restore_icd_list() {
  for (const pid_t process : {getpid(), find_launcher().value_or(getpid())}) {
    std::ifstream file(fmt::format("/proc/{}/environ", process));
    const std::optional<std::string> whole =
        uncut_icd_list(std::string(std::istreambuf_iterator<char>(file), {}));
    // Any other value was given to this rank on purpose.
    if (whole && environment_variable(icd_variable) == split(*whole, ':').front()) {
      setenv(icd_variable, whole->c_str(), 1);
    }
  }
}

}  // namespace portune::devices
