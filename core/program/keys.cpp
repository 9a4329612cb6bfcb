#include "core/program/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

namespace portune::program {

void reject_other_keys(const t1::Node& object, const std::vector<std::string>& known) {
  object.reject_misspelt_keys(known);
  for (const auto& member : object.members()) {
    if (std::ranges::none_of(known, [&](auto& key) { return boost::iequals(key, member.first); })) {
      member.second.fail(fmt::format("unknown key; the keys are {}", fmt::join(known, ", ")));
    }
  }
}

std::vector<t1::Node> all_of_key(const t1::Node& object, std::string_view key) {
  const std::optional<t1::Node> node = object.find(key);
  return node ? node->items_or_self() : std::vector<t1::Node>();
}

}  // namespace portune::program
