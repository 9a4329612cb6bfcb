#include "core/expression/evaluator.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/expression/fault.hpp"
#include "core/expression/functions.hpp"
#include "core/expression/operators.hpp"

namespace portune::expression {
namespace {

class Evaluator {
 public:
  Evaluator(std::span<const Value> variables, Heap& heap) : m_variables(variables), m_heap(heap) {}

  /// Of the operation that was started last, which is the one to blame for a fault.
  [[nodiscard]] std::size_t offset() const { return m_offset; }

  // Half of all nodes are leaves, which this spares a call.
  Datum value_of(const Node& node) {
    if (node.form == Form::constant) {
      return node.constant;
    }
    if (node.form == Form::variable) {
      return Datum::borrow(m_variables[node.slot]);
    }
    return node.form == Form::binary ? binary(node) : compound(node);
  }

 private:
  Datum binary(const Node& node) {
    const Datum left = value_of(node.operands[0]);
    const Datum right = value_of(node.operands[1]);
    m_offset = node.offset;
    return apply(node.op, left, right, m_heap);
  }

  Datum compound(const Node& node) {
    switch (node.form) {
      case Form::loop_variable:
        return m_loop_values[m_loop_values.size() - 1 - node.slot];
      case Form::unary:
        return unary(node);
      case Form::conjunction:
      case Form::disjunction:
        return short_circuit(node);
      case Form::conditional:
        return value_of(node.operands[value_of(node.operands[0]).is_true() ? 1 : 2]);
      case Form::comprehension:
        return comprehension(node);
      case Form::call:
        return call(node);
      default:
        return sequence(node);
    }
  }

  Datum unary(const Node& node) {
    const Datum operand = value_of(node.operands[0]);
    m_offset = node.offset;
    return apply(node.op, operand);
  }

  Datum short_circuit(const Node& node) {
    Datum result;
    for (const Node& operand : node.operands) {
      result = value_of(operand);
      if (result.is_true() == (node.form == Form::disjunction)) {
        break;
      }
    }
    return result;
  }

  void evaluate_operands(const Node& node, std::span<Datum> results) {
    for (std::size_t i = 0; i < results.size(); ++i) {
      results[i] = value_of(node.operands[i]);
    }
    m_offset = node.offset;
  }

  Datum sequence(const Node& node) {
    std::vector<Datum> items(node.operands.size());
    evaluate_operands(node, items);
    return m_heap.store(node.form == Form::list ? Type::list : Type::tuple, std::move(items));
  }

  Datum call(const Node& node) {
    constexpr std::size_t usual_arguments = 8;
    const std::size_t count = node.operands.size();
    std::array<Datum, usual_arguments> few;
    std::vector<Datum> many(count > few.size() ? count : 0);
    const std::span<Datum> arguments(many.empty() ? few.data() : many.data(), count);
    evaluate_operands(node, arguments);
    return node.function->call(arguments, m_heap);
  }

  Datum comprehension(const Node& node) {
    const Datum iterable = value_of(node.operands[1]);
    m_offset = node.offset;
    const std::span<const Datum> items = m_heap.iterate(iterable);
    m_heap.spend(items.size() * (node.size - node.operands[1].size));
    std::vector<Datum> results;
    results.reserve(items.size());
    for (const Datum item : items) {
      m_loop_values.push_back(item);
      if (node.operands.size() == 2 || value_of(node.operands[2]).is_true()) {
        results.push_back(value_of(node.operands[0]));
      }
      m_loop_values.pop_back();
    }
    m_offset = node.offset;
    return m_heap.store(Type::list, std::move(results));
  }

  std::span<const Value> m_variables;
  Heap& m_heap;
  std::vector<Datum> m_loop_values;
  std::size_t m_offset = 0;
};

}  // namespace

Datum evaluate(const Node& node, std::span<const Value> variables, Heap& heap) {
  Evaluator evaluator(variables, heap);
  try {
    return evaluator.value_of(node);
  } catch (Fault& fault) {
    fault.locate(evaluator.offset());
    throw;
  }
}

}  // namespace portune::expression
