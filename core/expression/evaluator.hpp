#pragma once

#include <span>

#include "core/expression/syntax.hpp"

namespace portune::expression {

/// The result borrows from all three arguments. Throws Fault. Only an operation that makes a
/// string or a sequence allocates.
[[nodiscard]] Datum evaluate(const Node& node, std::span<const Value> variables, Heap& heap);

}  // namespace portune::expression
