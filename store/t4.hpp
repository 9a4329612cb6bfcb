#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "core/results/run.hpp"

namespace portune::store {

/// Hands `write` a T4 document with `rows`, which are all of that problem on that class.
/// docs/results.md lists its keys.
void write_t4(const Run& run, ProblemId problem, ClassId device_class, std::span<const Row> rows,
              const std::function<void(std::string_view)>& write);

}  // namespace portune::store
