#include "analysis/lookup/translation.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <map>
#include <string_view>
#include <utility>

#include "core/expression/evaluator.hpp"
#include "core/expression/fault.hpp"
#include "core/expression/functions.hpp"

namespace portune::analysis::lookup {
namespace {

using expression::Datum;
using expression::Form;
using expression::Node;
using expression::Operator;

/// Of one evaluation, which then takes a few microseconds.
constexpr double most_term_steps = 2000;
/// In all the loops of one condition.
constexpr std::size_t most_unrolled_items = 100'000;

struct Untranslatable : std::exception {};

/// `node` with `item` in place of the variable of the loop that lies `depth` loops further out.
Node substituted(Node node, const Node& item, std::size_t depth = 0) {
  if (node.form == Form::loop_variable && node.slot == depth) {
    return item;
  }
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    const bool is_in_loop = node.form == Form::comprehension && i != 1;
    node.operands[i] = substituted(std::move(node.operands[i]), item, depth + (is_in_loop ? 1 : 0));
  }
  return node;
}

class Translator {
 public:
  Translator(std::span<const Value> parameters, TermPool& pool)
      : m_parameters(parameters), m_pool(pool) {}

  Term term(const Node& node) {
    try {
      return reads_size(node) ? operation(node) : number(evaluate(node, m_parameters, m_heap));
    } catch (const expression::Fault&) {
      return m_pool.undefined();
    }
  }

 private:
  /// One of a sequence's, which is there only if `filter` holds.
  struct Item {
    Node value;
    Term filter = 0;
  };

  [[nodiscard]] bool reads_size(const Node& node) const {
    return (node.form == Form::variable && node.slot >= m_parameters.size()) ||
           std::ranges::any_of(node.operands, [&](const Node& part) { return reads_size(part); });
  }

  Term number(Datum datum) {
    if (!datum.is_number()) {
      throw Untranslatable();
    }
    return m_pool.number(datum.real());
  }

  Term operation(const Node& node) {
    switch (node.form) {
      case Form::variable:
        return m_pool.size(node.slot - m_parameters.size());
      case Form::unary:
        return unary(node.op, term(node.operands[0]));
      case Form::binary:
        return binary(node.op, node.operands[0], node.operands[1]);
      case Form::conjunction:
      case Form::disjunction:
        return short_circuit(node);
      case Form::conditional:
        return m_pool.choice(term(node.operands[0]), term(node.operands[1]),
                             term(node.operands[2]));
      case Form::call:
        return call(node.function->name, node.operands);
      default:
        throw Untranslatable();
    }
  }

  Term unary(Operator op, Term operand) {
    switch (op) {
      case Operator::negate:
        return m_pool.opposite(operand);
      case Operator::invert:
        return m_pool.apply(portune_rule_subtract, m_pool.number(-1), operand);
      case Operator::logical_not:
        return m_pool.negation(operand);
      default:
        return operand;
    }
  }

  Term binary(Operator op, const Node& left, const Node& right) {
    if (op == Operator::in) {
      return membership(term(left), right);
    }
    if (op == Operator::not_in) {
      return m_pool.negation(membership(term(left), right));
    }
    if (op == Operator::subscript) {
      return subscript(plain_items(left), term(right));
    }
    const Term first = term(left);
    return arithmetic(op, first, term(right));
  }

  Term arithmetic(Operator op, Term one, Term other) {
    static const std::map<Operator, int> direct = {
        {Operator::add, portune_rule_add},
        {Operator::subtract, portune_rule_subtract},
        {Operator::multiply, portune_rule_multiply},
        {Operator::divide, portune_rule_divide},
        {Operator::floor_divide, portune_rule_floor_divide},
        {Operator::modulo, portune_rule_modulo},
        {Operator::bit_and, portune_rule_bit_and},
        {Operator::bit_or, portune_rule_bit_or},
        {Operator::bit_xor, portune_rule_bit_xor},
        {Operator::less, portune_rule_less},
        {Operator::equal, portune_rule_equal}};
    switch (op) {
      case Operator::power:
        return power(one, other);
      case Operator::shift_left:
        return arithmetic(Operator::multiply, one, power_of_two(other));
      case Operator::shift_right:
        return arithmetic(Operator::floor_divide, one, power_of_two(other));
      case Operator::greater:
        return arithmetic(Operator::less, other, one);
      case Operator::less_equal:
        return m_pool.negation(arithmetic(Operator::greater, one, other));
      case Operator::greater_equal:
        return m_pool.negation(arithmetic(Operator::less, one, other));
      case Operator::not_equal:
        return m_pool.negation(arithmetic(Operator::equal, one, other));
      default:
        return m_pool.apply(direct.at(op), one, other);
    }
  }

  /// Undefined for a negative count, as a shift is.
  Term power_of_two(Term count) {
    return m_pool.apply(portune_rule_power, m_pool.number(2), count);
  }

  Term power(Term base, Term exponent) {
    if (const double known = m_pool.constant(exponent).value_or(0);
        known < 0 || known != std::floor(known)) {
      throw Untranslatable();
    }
    return m_pool.apply(portune_rule_power, base, exponent);
  }

  Term short_circuit(const Node& node) {
    const bool is_and = node.form == Form::conjunction;
    Term result = term(node.operands.front());
    for (const Node& operand : std::span(node.operands).subspan(1)) {
      if (const std::optional<double> known = m_pool.constant(result);
          known && (*known == 0) == is_and) {
        break;
      }
      result = is_and ? m_pool.both(result, term(operand)) : either(result, term(operand));
    }
    return result;
  }

  Term either(Term left, Term right) {
    return m_pool.constant(right) == 0.0 ? left : m_pool.apply(portune_rule_or, left, right);
  }

  Term truth(Term operand) { return m_pool.negation(m_pool.negation(operand)); }

  Term membership(Term member, const Node& container) {
    if (container.form == Form::call && container.function->name == "range") {
      return in_range(member, container.operands);
    }
    if (container.form == Form::call && container.function->name == "list") {
      return membership(member, container.operands[0]);
    }
    Term found = m_pool.number(0);
    for (const Item& item : items(container)) {
      found = either(found, m_pool.both(arithmetic(Operator::equal, member, term(item.value)),
                                        truth(item.filter)));
    }
    return found;
  }

  Term in_range(Term member, std::span<const Node> bounds) {
    const Term start = bounds.size() == 1 ? m_pool.number(0) : term(bounds[0]);
    const Term stop = term(bounds[bounds.size() == 1 ? 0 : 1]);
    const Term step = bounds.size() == 3 ? term(bounds[2]) : m_pool.number(1);
    const Term offset = arithmetic(Operator::subtract, member, start);
    const auto within = [&](Term low, Term high, Operator above, Operator below) {
      const Term is_above = arithmetic(above, member, low);
      return m_pool.both(is_above, arithmetic(below, member, high));
    };
    const Term rising = within(start, stop, Operator::greater_equal, Operator::less);
    const Term falling = within(stop, start, Operator::greater, Operator::less_equal);
    const Term rises = arithmetic(Operator::greater, step, m_pool.number(0));
    const Term is_on_step = m_pool.negation(arithmetic(Operator::modulo, offset, step));
    return m_pool.both(is_on_step, m_pool.choice(rises, rising, falling));
  }

  Term subscript(const std::vector<Term>& elements, Term index) {
    Term result = m_pool.undefined();
    const auto count = static_cast<double>(elements.size());
    for (std::size_t i = 0; i < elements.size(); ++i) {
      for (const double position : {static_cast<double>(i), static_cast<double>(i) - count}) {
        result = m_pool.choice(arithmetic(Operator::equal, index, m_pool.number(position)),
                               elements[i], result);
      }
    }
    return result;
  }

  Term call(std::string_view name, std::span<const Node> arguments) {
    if (name == "min" || name == "max") {
      return extreme(name == "min" ? portune_rule_min : portune_rule_max,
                     arguments.size() == 1 ? plain_items(arguments[0]) : terms(arguments));
    }
    if (name == "all" || name == "any") {
      return quantified(name == "all", arguments[0]);
    }
    if (name == "sum" || name == "math.prod") {
      const bool adds = name == "sum";
      Term total = arguments.size() == 2 ? term(arguments[1]) : m_pool.number(adds ? 0 : 1);
      for (const Term item : plain_items(arguments[0])) {
        total = arithmetic(adds ? Operator::add : Operator::multiply, total, item);
      }
      return total;
    }
    const std::vector<Term> operands = terms(arguments);
    if (name == "pow") {
      return power(operands[0], operands[1]);
    }
    if (name == "math.gcd") {
      return m_pool.apply(portune_rule_gcd, operands[0], operands[1]);
    }
    return conversion(name, operands[0]);
  }

  Term conversion(std::string_view name, Term operand) {
    const auto floor = [&](Term real) {
      return arithmetic(Operator::floor_divide, real, m_pool.number(1));
    };
    const auto ceil = [&](Term real) { return m_pool.opposite(floor(m_pool.opposite(real))); };
    if (name == "math.floor") {
      return floor(operand);
    }
    if (name == "math.ceil") {
      return ceil(operand);
    }
    if (name == "int") {
      const Term is_negative = arithmetic(Operator::less, operand, m_pool.number(0));
      const Term rounded_up = ceil(operand);
      return m_pool.choice(is_negative, rounded_up, floor(operand));
    }
    if (name == "abs") {
      return m_pool.apply(portune_rule_max, operand, m_pool.opposite(operand));
    }
    if (name == "bool") {
      return truth(operand);
    }
    if (name != "float") {
      throw Untranslatable();
    }
    return operand;
  }

  Term extreme(int operation, std::span<const Term> operands) {
    if (operands.empty()) {
      return m_pool.undefined();
    }
    Term best = operands.front();
    for (const Term operand : operands.subspan(1)) {
      best = m_pool.apply(operation, best, operand);
    }
    return best;
  }

  /// Python's lists are built in full, so an undefined item spoils the whole. Counting keeps that.
  Term quantified(bool is_all, const Node& sequence) {
    Term telling = m_pool.number(0);
    for (const Item& item : items(sequence)) {
      const Term tells = is_all ? m_pool.negation(term(item.value)) : truth(term(item.value));
      telling = arithmetic(Operator::add, telling, m_pool.both(item.filter, tells));
    }
    return is_all ? m_pool.negation(telling) : truth(telling);
  }

  std::vector<Term> terms(std::span<const Node> nodes) {
    std::vector<Term> translated;
    for (const Node& node : nodes) {
      translated.push_back(term(node));
    }
    return translated;
  }

  /// For a sequence whose length depends on no size.
  std::vector<Term> plain_items(const Node& sequence) {
    std::vector<Term> translated;
    for (const Item& item : items(sequence)) {
      if (!m_pool.constant(item.filter)) {
        throw Untranslatable();
      }
      translated.push_back(term(item.value));
    }
    return translated;
  }

  std::vector<Item> items(const Node& sequence) {
    const Term always = m_pool.number(1);
    std::vector<Item> found;
    if (!reads_size(sequence)) {
      for (const Datum item : m_heap.iterate(evaluate(sequence, m_parameters, m_heap))) {
        found.push_back({{.constant = item}, always});
      }
    } else if (sequence.form == Form::list || sequence.form == Form::tuple) {
      for (const Node& item : sequence.operands) {
        found.push_back({item, always});
      }
    } else if (sequence.form == Form::comprehension) {
      found = unrolled(sequence);
    } else {
      throw Untranslatable();
    }
    m_items += found.size();
    if (m_items > most_unrolled_items) {
      throw Untranslatable();
    }
    return found;
  }

  std::vector<Item> unrolled(const Node& loop) {
    std::vector<Item> found;
    for (const Item& item : items(loop.operands[1])) {
      const Term filter =
          loop.operands.size() == 2
              ? item.filter
              : m_pool.both(item.filter, term(substituted(loop.operands[2], item.value)));
      if (m_pool.constant(filter) != 0.0) {
        found.push_back({substituted(loop.operands[0], item.value), filter});
      }
    }
    return found;
  }

  std::span<const Value> m_parameters;
  TermPool& m_pool;
  expression::Heap m_heap;
  std::size_t m_items = 0;
};

}  // namespace

std::optional<Term> translate(const Node& condition, std::span<const Value> parameters,
                              TermPool& pool) {
  try {
    const Term term = Translator(parameters, pool).term(condition);
    return pool.steps(term) <= most_term_steps ? std::optional(term) : std::nullopt;
  } catch (const Untranslatable&) {
    return std::nullopt;
  }
}

}  // namespace portune::analysis::lookup
