// The conditions of `#if` and `#elif`.
#pragma once

#include <string_view>

#include "core/t1/signature/macros.hpp"

namespace portune::t1::signature {

[[nodiscard]] Truth evaluate_condition(std::string_view condition, const Macros& macros);

[[nodiscard]] inline Truth negation(Truth truth) { return truth ? Truth(!*truth) : truth; }

[[nodiscard]] inline Truth both(Truth first, Truth second) {
  if (first == false || second == false) {
    return false;
  }
  return first ? second : first;
}

[[nodiscard]] inline Truth either(Truth first, Truth second) {
  return negation(both(negation(first), negation(second)));
}

}  // namespace portune::t1::signature
