// The order in which variables are assigned, which decides how large the diagram gets.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/space/clause.hpp"

namespace portune::space {

/// The parent of each variable, if it has one. The free variables of any clause lie on one path
/// from a root.
using Forest = std::vector<std::optional<std::size_t>>;

/// `whole` holds the whole space.
[[nodiscard]] Forest arrange(const Box& whole, std::span<const Clause> clauses, Budget& budget);

}  // namespace portune::space
