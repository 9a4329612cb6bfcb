#include "stencil/language/finish.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "stencil/language/depth.hpp"
#include "stencil/language/limits.hpp"

namespace portune::stencil {
namespace {

/// The visitors hand out the parts of a tree as constants, but this file owns the tree.
template <class Part>
Part& editable(const Part& part) {
  return const_cast<Part&>(part);
}

void drop_unused_functions(Stencil& stencil) {
  std::vector<bool> used(stencil.functions.size());
  used.back() = true;
  for (std::size_t id = used.size(); id-- > 0;) {
    for_each_expression(stencil.functions[id].body, [&](const Expression& expression) {
      if (used[id] && expression.kind == Expression::Kind::call) {
        used[expression.function] = true;
      }
    });
  }
  std::vector<Function> kept;
  std::vector<FunctionId> new_ids;
  for (std::size_t id = 0; id < used.size(); ++id) {
    new_ids.push_back(kept.size());
    if (used[id]) {
      for_each_expression(stencil.functions[id].body, [&](const Expression& expression) {
        editable(expression).function = new_ids[expression.function];
      });
      kept.push_back(std::move(stencil.functions[id]));
    }
  }
  stencil.functions = std::move(kept);
}

void number_parts(const Block& body, Stencil& stencil) {
  for_each_expression(body, [&](const Expression& expression) {
    editable(expression).id = stencil.expression_count++;
  });
  for_each_statement(body, [&](const Statement& statement) {
    if (const auto* loop = std::get_if<Loop>(&statement.node)) {
      editable(*loop).id = stencil.loop_count++;
    }
  });
}

void find_reads_and_writes(const Block& body, Stencil& stencil) {
  const auto argument = [&](const Expression& expression) -> StencilArgument* {
    const bool is_argument =
        expression.variable && stencil.variables[*expression.variable].storage == Storage::argument;
    return is_argument ? &stencil.arguments[argument_index(*expression.variable)] : nullptr;
  };
  // An assignment's target is the next to be visited.
  const Expression* only_written = nullptr;
  for_each_expression(body, [&](const Expression& expression) {
    if (expression.kind == Expression::Kind::assign) {
      if (StencilArgument* target = argument(expression.operands[0])) {
        target->written = true;
      }
      only_written = expression.op == Operator::none ? expression.operands.data() : nullptr;
    } else if (StencilArgument* source = argument(expression);
               source != nullptr && &expression != only_written) {
      source->read = true;
    }
  });
}

/// The scalars that an expression touches, and for each whether it is assigned.
using Touches = std::map<VariableId, bool>;

Touches ordered_touches(const Expression& expression, const Stencil& stencil, int depth) {
  // Conversions have made the tree deeper than its text.
  Deeper::check(depth, limits::depth, stencil.source, expression.place);
  const bool sequenced =
      expression.kind == Expression::Kind::conditional ||
      (expression.kind == Expression::Kind::binary && expression.op >= Operator::logical_and);
  Touches all;
  if (expression.kind == Expression::Kind::variable) {
    all[*expression.variable] = false;
  }
  for (const Expression& operand : expression.operands) {
    Touches part = ordered_touches(operand, stencil, depth + 1);
    if (part.size() > all.size()) {
      part.swap(all);
    }
    for (const auto& [variable, assigned] : part) {
      const auto [entry, added] = all.emplace(variable, assigned);
      entry->second |= assigned;
      if (!added && entry->second && !sequenced) {
        stencil.source.refuse(expression.place,
                              fmt::format("'{}' is changed and also used here, in no defined order",
                                          stencil.variables[variable].name));
      }
    }
  }
  if (expression.kind == Expression::Kind::assign &&
      expression.operands[0].kind == Expression::Kind::variable) {
    all[*expression.operands[0].variable] = true;
  }
  return all;
}

void check_order(const Block& body, const Stencil& stencil) {
  // Parts are numbered outermost first, so this skips those of an expression that it has checked.
  std::size_t next_whole = 0;
  for_each_expression(body, [&](const Expression& expression) {
    if (expression.id >= next_whole) {
      ordered_touches(expression, stencil, 1);
      for_each_expression(expression, [&](const Expression& part) { next_whole = part.id + 1; });
    }
  });
}

}  // namespace

void finish(Stencil& stencil) {
  drop_unused_functions(stencil);
  for (const Function& function : stencil.functions) {
    number_parts(function.body, stencil);
    find_reads_and_writes(function.body, stencil);
    check_order(function.body, stencil);
  }
  if (std::ranges::none_of(stencil.arguments, &StencilArgument::written)) {
    stencil.source.refuse(
        stencil.entry().place,
        fmt::format("'{}' writes no image, so it has no result", stencil.entry().name));
  }
}

}  // namespace portune::stencil
