// What keeps an expression from exhausting time, memory or the stack.
#pragma once

#include <cstddef>

namespace portune::expression {

constexpr std::size_t max_text_bytes = 1'000'000;
/// Of brackets, of operators that apply to one another's results, and of lists within lists.
constexpr std::size_t max_nesting = 200;
/// Of a list, tuple, range or string.
constexpr std::size_t max_length = 1'000'000;
/// Of one evaluation. A step is an operation in a loop, or two bytes of memory.
constexpr std::size_t max_steps = 50'000'000;

}  // namespace portune::expression
