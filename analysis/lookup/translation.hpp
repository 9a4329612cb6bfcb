// From a condition in Python to a term over the sizes alone.
#pragma once

#include <optional>
#include <span>

#include "analysis/lookup/term_pool.hpp"
#include "core/expression/syntax.hpp"

namespace portune::analysis::lookup {

/// The variables of `condition` are the parameters, which have these values, and then the sizes.
/// Whatever depends on no size may use the whole language. Nothing if the rest needs more than
/// arithmetic, or is too long for a quick answer.
[[nodiscard]] std::optional<Term> translate(const expression::Node& condition,
                                            std::span<const Value> parameters, TermPool& pool);

}  // namespace portune::analysis::lookup
