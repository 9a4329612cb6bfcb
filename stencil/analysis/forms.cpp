#include "stencil/analysis/forms.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/workload/element.hpp"

namespace portune::stencil::abstract {
namespace {

/// Without one conversion between integers.
const Expression* unconverted(const Expression& expression) {
  const bool converts = expression.kind == Expression::Kind::convert &&
                        is_integer(expression.type) && is_integer(expression.operands[0].type);
  return converts ? expression.operands.data() : &expression;
}

bool reads_counter(const Expression& expression, VariableId counter) {
  const Expression& inner = *unconverted(expression);
  return inner.kind == Expression::Kind::variable && inner.variable == counter;
}

bool read_test(const Expression& condition, LoopForm& form) {
  if (condition.kind != Expression::Kind::binary || !is_comparison(condition.op)) {
    return false;
  }
  const bool on_left = reads_counter(condition.operands[0], form.counter);
  form.test = on_left ? condition.op : mirrored(condition.op);
  form.bound = &condition.operands[on_left ? 1 : 0];
  return on_left || reads_counter(condition.operands[1], form.counter);
}

bool read_step(const Expression& step, LoopForm& form) {
  if (step.kind != Expression::Kind::assign || !reads_counter(step.operands[0], form.counter)) {
    return false;
  }
  // `i += n` and the sum in `i = i + n` have the same operands.
  const Expression& sum = step.op == Operator::none ? *unconverted(step.operands[1]) : step;
  if ((sum.op != Operator::add && sum.op != Operator::subtract) ||
      (&sum != &step && sum.kind != Expression::Kind::binary) ||
      !reads_counter(sum.operands[0], form.counter)) {
    return false;
  }
  form.amount = &sum.operands[1];
  form.descends = sum.op == Operator::subtract;
  return is_integer(form.amount->type);
}

}  // namespace

Forms::Forms(const Stencil& stencil)
    : m_stencil(stencil), m_pure(stencil.expression_count), m_loops(stencil.loop_count) {
  for (const Function& function : stencil.functions) {
    bool pure = true;
    std::vector<const Expression*> expressions;
    for_each_expression(function.body,
                        [&](const Expression& part) { expressions.push_back(&part); });
    // Backwards, so that each comes after its operands.
    std::ranges::reverse(expressions);
    for (const Expression* expression : expressions) {
      pure = mark_pure(*expression) && pure;
    }
    m_pure_functions.push_back(pure);
    for_each_statement(function.body, [&](const Statement& statement) {
      if (const auto* loop = std::get_if<Loop>(&statement.node)) {
        m_loops[loop->id] = recognise(*loop);
      }
    });
  }
}

bool Forms::mark_pure(const Expression& expression) {
  const bool assigns = expression.kind == Expression::Kind::assign;
  const bool impure_call =
      expression.kind == Expression::Kind::call && !m_pure_functions[expression.function];
  m_pure[expression.id] = !assigns && !impure_call &&
                          std::ranges::all_of(expression.operands, [&](const Expression& operand) {
                            return is_pure(operand);
                          });
  if (!assigns) {
    return !impure_call;
  }
  const Variable& target = m_stencil.variables[*expression.operands[0].variable];
  return target.storage == Storage::local || target.shape == Shape::scalar;
}

std::optional<VariableId> Forms::started_counter(const Block& start) const {
  if (start.statements.size() != 1) {
    return std::nullopt;
  }
  if (const auto* declare = std::get_if<Declare>(&start.statements[0].node)) {
    const bool plain = declare->values.size() == 1 && is_pure(declare->values[0]);
    return plain ? std::optional(declare->variable) : std::nullopt;
  }
  const Expression& first = std::get<Evaluate>(start.statements[0].node).expression;
  const bool plain = first.kind == Expression::Kind::assign && first.op == Operator::none &&
                     is_pure(first.operands[1]);
  return plain ? first.operands[0].variable : std::nullopt;
}

std::optional<LoopForm> Forms::recognise(const Loop& loop) const {
  const std::optional<VariableId> counter = started_counter(loop.start);
  if (!counter || !loop.condition || !loop.step ||
      m_stencil.variables[*counter].shape != Shape::scalar ||
      !is_integer(m_stencil.variables[*counter].type)) {
    return std::nullopt;
  }
  LoopForm form{.counter = *counter};
  if (!read_test(*loop.condition, form) || !read_step(*loop.step, form)) {
    return std::nullopt;
  }
  std::set<VariableId> changed;
  for_each_expression(loop.body, [&](const Expression& part) {
    if (part.kind == Expression::Kind::assign) {
      changed.insert(*part.operands[0].variable);
    }
  });
  bool steady = changed.insert(*counter).second;
  for (const Expression* operand : {form.bound, form.amount}) {
    steady = steady && is_pure(*operand);
    for_each_expression(*operand, [&](const Expression& part) {
      // An array of the function's own may also change through a helper, or under another name.
      const Variable* named = part.variable ? &m_stencil.variables[*part.variable] : nullptr;
      const bool own_array =
          named != nullptr && named->shape == Shape::array &&
          (named->storage == Storage::local || named->storage == Storage::parameter);
      steady = steady && !own_array && (named == nullptr || !changed.contains(*part.variable));
    });
  }
  for_each_statement(loop.body, [&](const Statement& statement) {
    form.jumps = form.jumps || std::holds_alternative<Break>(statement.node) ||
                 std::holds_alternative<Continue>(statement.node) ||
                 std::holds_alternative<Return>(statement.node);
  });
  return steady ? std::optional(form) : std::nullopt;
}

}  // namespace portune::stencil::abstract
