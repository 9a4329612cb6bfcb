#include "stencil/codegen/usage.hpp"

namespace portune::stencil::codegen {
namespace {

void add_callee(Usage& usage, const Usage& callee) {
  usage.arguments.insert(callee.arguments.begin(), callee.arguments.end());
  usage.has_loops |= callee.has_loops;
  usage.has_effects |= callee.has_effects;
  usage.needs_place |= callee.needs_place;
}

void add_own(Usage& usage, const Stencil& stencil, const Expression& expression) {
  using enum Expression::Kind;
  if (expression.kind == assign) {
    const Variable& target = stencil.variables[*expression.operands[0].variable];
    usage.has_effects |= target.storage != Storage::local && target.shape != Shape::scalar;
  } else if (expression.variable) {
    const Storage storage = stencil.variables[*expression.variable].storage;
    if (storage == Storage::argument) {
      usage.arguments.insert(*expression.variable);
    }
    usage.needs_place |= expression.kind == pixel;
    usage.needs_place |= storage == Storage::coordinate;
  }
}

}  // namespace

std::vector<Usage> usage_of(const Stencil& stencil) {
  std::vector<Usage> all;
  for (const Function& function : stencil.functions) {
    Usage usage;
    for_each_statement(function.body, [&](const Statement& statement) {
      usage.has_loops |= std::holds_alternative<Loop>(statement.node);
    });
    for_each_expression(function.body, [&](const Expression& expression) {
      if (expression.kind == Expression::Kind::call) {
        add_callee(usage, all[expression.function]);
      } else {
        add_own(usage, stencil, expression);
      }
    });
    // A loop must not wait for lanes that lie outside the grid.
    usage.needs_place |= usage.has_loops;
    all.push_back(std::move(usage));
  }
  return all;
}

}  // namespace portune::stencil::codegen
