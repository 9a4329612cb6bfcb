#pragma once

#include <span>

#include "core/space/budget.hpp"
#include "core/space/clause.hpp"
#include "core/space/diagram.hpp"
#include "core/space/order.hpp"

namespace portune::space {

/// The configurations for which no clause fails. Throws InputError if a clause is faulty for one
/// of them, and BudgetExceeded.
[[nodiscard]] Diagram build_diagram(std::span<const Domain> domains,
                                    std::span<const Clause> clauses, const Forest& parents,
                                    Budget& budget);

}  // namespace portune::space
