// How a stencil runs on a vector of neighbours along x: which values differ between the lanes, and
// where the lanes part ways. Lanes that do not take a branch still go through it, under a mask.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "stencil/analysis/analysis.hpp"
#include "stencil/codegen/usage.hpp"

namespace portune::stencil::codegen {

enum class Spread : std::uint8_t {
  same,
  /// Rises by one from lane to lane, as idx does. A scalar holds the first lane's.
  ramp,
  /// Only these need vectors.
  mixed,
};

/// What may have a mask, and what a jump may leave.
enum class Region : std::uint8_t { function, branch, choice, loop, turn };

struct ExpressionLanes {
  Spread spread = Spread::same;
  /// Whether it may be evaluated when no pixel would, so that the analysis does not vouch for it.
  bool speculative = false;
  /// Of an assignment: whether some lanes must keep what they had.
  bool masked = false;
};

struct FunctionLanes {
  Spread result = Spread::same;
  bool takes_mask = false;
  /// Whether some lanes may return before others.
  bool returns_early = false;
};

struct Lanes {
  /// Those of scalar code, in which all is the same.
  explicit Lanes(const Stencil& stencil)
      : expressions(stencil.expression_count),
        variables(stencil.variables.size(), Spread::same),
        functions(stencil.functions.size()) {}

  bool is_vector = false;
  std::vector<ExpressionLanes> expressions;
  std::vector<Spread> variables;
  std::vector<FunctionLanes> functions;
  /// The branches, switches and loops that have a mask, and the jumps that only some lanes take.
  std::set<const Statement*> divergent;
  /// The loops in which only some lanes continue, so that each turn has a mask too.
  std::set<const Statement*> skipping;

  [[nodiscard]] const ExpressionLanes& of(const Expression& expression) const {
    return expressions[expression.id];
  }
};

/// Nothing if the stencil has no vector form: if lanes index a local array differently, or if an
/// assignment or a loop hides in an operand of `?:`, `&&` or `||` that only some lanes evaluate.
[[nodiscard]] std::optional<Lanes> spread_over_lanes(const Stencil& stencil,
                                                     const Analysis& analysis,
                                                     const std::vector<Usage>& usage);

}  // namespace portune::stencil::codegen
