#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/t1/node.hpp"

namespace portune::program {

/// No other tuner reads these objects, so a key that is not known can only be a slip.
void reject_other_keys(const t1::Node& object, const std::vector<std::string>& known);

/// The items under `key`, where a list of one may be written as that one; none if it is absent.
[[nodiscard]] std::vector<t1::Node> all_of_key(const t1::Node& object, std::string_view key);

}  // namespace portune::program
