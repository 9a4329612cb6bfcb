// The functions that an expression may call.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "core/expression/datum.hpp"

namespace portune::expression {

using Arguments = std::span<const Datum>;

struct Function {
  std::string_view name;
  std::size_t min_arguments;
  std::size_t max_arguments;
  Datum (*call)(Arguments arguments, Heap& heap);
};

[[nodiscard]] std::span<const Function> functions();

}  // namespace portune::expression
