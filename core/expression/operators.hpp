// What each operator does with each type.
#pragma once

#include "core/expression/syntax.hpp"

namespace portune::expression {

[[nodiscard]] Datum apply(Operator op, Datum operand);
[[nodiscard]] Datum apply(Operator op, Datum left, Datum right, Heap& heap);

}  // namespace portune::expression
