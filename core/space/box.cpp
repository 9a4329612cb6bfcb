#include "core/space/box.hpp"

#include <algorithm>
#include <optional>

#include "core/expression/evaluator.hpp"
#include "core/expression/fault.hpp"
#include "core/expression/functions.hpp"

namespace portune::space {

using expression::Datum;
using expression::Fault;
using expression::Form;
using expression::Heap;
using expression::Node;
using expression::Operator;

namespace {

constexpr std::size_t steps_per_exception = 1000;

Interval interval_of(const Value& value) { return Interval::of(Datum::borrow(value)); }

/// What is left of an operand of `and` or `or` if it is the one that ends the evaluation.
Interval when_decisive(Form form, Interval operand) {
  if (form == Form::conjunction) {
    return {0, 0, operand.kind};
  }
  if (operand.is_integer() && operand.low == 0) {
    operand.low = 1;
  }
  return operand;
}

}  // namespace

Box::Box(std::span<const Domain> domains, Budget& budget)
    : m_domains(domains),
      m_budget(budget),
      m_ranks(domains.size()),
      m_intervals(domains.size()),
      m_values(domains.size()) {
  for (std::size_t variable = 0; variable < domains.size(); ++variable) {
    widen(variable);
  }
}

void Box::narrow(std::size_t variable, Ranks ranks) {
  const Domain& domain = m_domains[variable];
  const Value& lowest = domain.value(ranks.first);
  m_ranks[variable] = ranks;
  m_intervals[variable] = hull(interval_of(lowest), interval_of(domain.value(ranks.end - 1)));
  if (ranks.size() == 1) {
    m_values[variable] = lowest;
  }
}

bool Box::fixes(const Node& node) const {
  if (node.form == Form::variable) {
    return m_ranks[node.slot].size() == 1;
  }
  return std::ranges::all_of(node.operands, [&](const Node& operand) { return fixes(operand); });
}

Interval Box::bounds(const Node& node) const {
  m_budget.spend(node.size);
  return bounds_of(node);
}

[[gnu::always_inline]] inline Interval Box::bounds_of(const Node& node) const {
  if (node.form == Form::variable) {
    return m_intervals[node.slot];
  }
  return node.form == Form::constant ? Interval::of(node.constant) : operation(node);
}

Interval Box::operation(const Node& node) const {
  Interval result = node.form == Form::binary ? binary(node) : inferred(node);
  if (result.kind == Interval::Kind::unknown) {
    m_budget.spend(node.size);
    result = fixes(node) ? evaluated(node) : result;
  }
  return result;
}

Interval Box::inferred(const Node& node) const {
  switch (node.form) {
    case Form::unary:
      return apply(node.op, bounds_of(node.operands[0]));
    case Form::conjunction:
    case Form::disjunction:
      return short_circuit(node);
    case Form::conditional:
      return conditional(node);
    case Form::call:
      return call(node);
    default:
      return {};
  }
}

inline Interval Box::binary(const Node& node) const {
  const Interval left = bounds_of(node.operands[0]);
  Interval result = apply(node.op, left, bounds_of(node.operands[1]));
  if (node.op == Operator::modulo && result.is_integer() && result.low == 0 && result.high > 0 &&
      has_no_multiple(left, node.operands[1])) {
    result.low = 1;
  }
  return result;
}

// One factor that does not divide is enough, and it may be known long before the others.
bool Box::has_no_multiple(const Interval& dividend, const Node& product) const {
  return product.is(Operator::multiply) &&
         std::ranges::any_of(product.operands, [&](const Node& factor) {
           return apply(Operator::modulo, dividend, bounds(factor)).is_always_true() ||
                  has_no_multiple(dividend, factor);
         });
}

Interval Box::short_circuit(const Node& node) const {
  const bool is_or = node.form == Form::disjunction;
  std::optional<Interval> earlier;
  const auto or_earlier = [&](const Interval& result) {
    return earlier ? hull(*earlier, result) : result;
  };
  for (const Node& operand : std::span(node.operands).first(node.operands.size() - 1)) {
    const Interval result = bounds_of(operand);
    if (!result.is_number() || (is_or ? result.is_always_true() : result.is_always_false())) {
      return or_earlier(result);
    }
    if (!result.is_always_true() && !result.is_always_false()) {
      earlier = or_earlier(when_decisive(node.form, result));
    }
  }
  return or_earlier(bounds_of(node.operands.back()));
}

Interval Box::conditional(const Node& node) const {
  const Interval test = bounds_of(node.operands[0]);
  if (test.is_always_true() || test.is_always_false()) {
    return bounds_of(node.operands[test.is_always_true() ? 1 : 2]);
  }
  return test.is_number() ? hull(bounds_of(node.operands[1]), bounds_of(node.operands[2])) : test;
}

Interval Box::call(const Node& node) const {
  const bool is_min = node.function->name == "min";
  if ((!is_min && node.function->name != "max") || node.operands.size() == 1) {
    return {};
  }
  const auto better = [&](double one, double other) {
    return is_min ? std::min(one, other) : std::max(one, other);
  };
  Interval best = bounds_of(node.operands.front());
  for (const Node& operand : std::span(node.operands).subspan(1)) {
    const Interval next = bounds_of(operand);
    best = best.is_number() && next.is_number() ? over_corners(best, next, better) : Interval{};
  }
  return best;
}

Interval Box::evaluated(const Node& node) const {
  try {
    Heap heap;
    return Interval::of(evaluate(node, heap));
  } catch (const Fault& fault) {
    const bool undefined = fault.kind() == Fault::Kind::undefined;
    return {.kind = undefined ? Interval::Kind::undefined : Interval::Kind::unknown};
  }
}

bool Box::is_true(const Node& node) const {
  Heap heap;
  return evaluate(node, heap).is_true();
}

Datum Box::evaluate(const Node& node, Heap& heap) const {
  try {
    const Datum result = expression::evaluate(node, m_values, heap);
    m_budget.spend(node.size + heap.steps_spent());
    return result;
  } catch (const Fault&) {
    m_budget.spend(steps_per_exception + heap.steps_spent());
    throw;
  }
}

}  // namespace portune::space
