#pragma once

#include <string_view>

#include "core/expression/expression.hpp"
#include "core/expression/syntax.hpp"

namespace portune::expression {

/// The tree borrows its constants from `heap`, and nothing from the rest. Throws Fault.
[[nodiscard]] Node parse(std::string_view text, const Scope& scope, Heap& heap);

}  // namespace portune::expression
