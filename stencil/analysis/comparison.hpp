// What the outcome of a comparison tells of its operands.
#pragma once

#include <optional>

#include "stencil/analysis/value.hpp"

namespace portune::stencil::abstract {

/// What `left` is where the comparison gives `truth`, or nothing if it never does.
[[nodiscard]] std::optional<Value> given(const Value& left, Operator op, const Value& right,
                                         bool truth);

}  // namespace portune::stencil::abstract
