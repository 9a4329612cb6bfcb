#include "core/expression/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "core/expression/evaluator.hpp"
#include "core/expression/fault.hpp"
#include "core/expression/functions.hpp"
#include "core/expression/limits.hpp"

namespace portune::expression {
namespace {

const Function& function_named(const Token& token) {
  const auto found = std::ranges::find(functions(), token.text, &Function::name);
  if (found != functions().end()) {
    return *found;
  }
  std::vector<std::string> known;
  for (const Function& function : functions()) {
    known.emplace_back(function.name);
  }
  std::string hint = suggestion(token.text, known);
  if (const std::string qualified = fmt::format("math.{}", token.text);
      std::ranges::find(known, qualified) != known.end()) {
    hint = suggestion(qualified, known);
  }
  fail(fmt::format("unknown function '{:.80}'{}", token.text, hint), token.offset);
}

bool is_constant(const Node& node) { return node.form == Form::constant; }

}  // namespace

void check_nesting(std::size_t depth, std::size_t offset) {
  if (depth > max_nesting) {
    fail(fmt::format("operations are nested or chained past the limit of {} levels", max_nesting),
         offset);
  }
}

Node TreeBuilder::name(const Token& token) {
  const auto loop = std::find(m_loop_variables.rbegin(), m_loop_variables.rend(), token.text);
  if (loop != m_loop_variables.rend()) {
    const auto slot = static_cast<std::size_t>(loop - m_loop_variables.rbegin());
    return {.form = Form::loop_variable, .offset = token.offset, .slot = slot};
  }
  const auto variable = std::ranges::find(m_scope.variables, token.text);
  if (variable != m_scope.variables.end()) {
    const auto slot = static_cast<std::size_t>(variable - m_scope.variables.begin());
    return {.form = Form::variable, .offset = token.offset, .slot = slot};
  }
  return {.offset = token.offset, .constant = constant_named(token)};
}

Datum TreeBuilder::constant_named(const Token& token) {
  const std::string name(token.text);
  if (const auto constant = m_scope.constants.find(name); constant != m_scope.constants.end()) {
    return m_heap.store_copy(constant->second);
  }
  if (const auto list = m_scope.lists.find(name); list != m_scope.lists.end()) {
    std::vector<Datum> items;
    items.reserve(list->second.size());
    for (const Value& value : list->second) {
      items.push_back(m_heap.store_copy(value));
    }
    return m_heap.store(Type::list, std::move(items));
  }
  if (name == "math.pi") {
    return Datum(std::numbers::pi);
  }
  fail_unknown(token);
}

void TreeBuilder::fail_unknown(const Token& token) const {
  std::vector<std::string> known = m_scope.variables;
  for (const std::string_view name : m_loop_variables) {
    known.emplace_back(name);
  }
  for (const auto& constant : m_scope.constants) {
    known.push_back(constant.first);
  }
  for (const auto& list : m_scope.lists) {
    known.push_back(list.first);
  }
  known.insert(known.end(), {"True", "False", "math.pi"});
  fail(fmt::format("unknown name '{:.80}'{}", token.text, suggestion(token.text, known)),
       token.offset);
}

Node TreeBuilder::call(const Token& function, std::vector<Node> arguments) {
  const Function& callee = function_named(function);
  const std::size_t count = arguments.size();
  if (count < callee.min_arguments || count > callee.max_arguments) {
    const bool few = count < callee.min_arguments;
    const std::size_t limit = few ? callee.min_arguments : callee.max_arguments;
    fail(fmt::format("{}() takes at {} {} argument{}, not {}", callee.name, few ? "least" : "most",
                     limit, limit == 1 ? "" : "s", count),
         function.offset);
  }
  return finish({.form = Form::call,
                 .offset = function.offset,
                 .function = &callee,
                 .operands = std::move(arguments)});
}

Node TreeBuilder::finish(Node node) {
  for (const Node& operand : node.operands) {
    node.height = std::max(node.height, operand.height + 1);
    node.size += operand.size;
  }
  check_nesting(node.height, node.offset);
  if (!std::ranges::all_of(node.operands, is_constant)) {
    return node;
  }
  try {
    // The height stays, so that the limit does not depend on which names are constants.
    return {.offset = node.offset, .constant = evaluate(node, {}, m_heap), .height = node.height};
  } catch (const Fault&) {
    if (m_heap.steps_spent() > max_steps) {
      throw;
    }
    // It may lie in a branch that is never taken.
    return node;
  }
}

Node TreeBuilder::copy(const Node& node) {
  // Chains within chains double the tree at each level.
  m_nodes_copied += node.size;
  if (m_nodes_copied > max_length) {
    fail("chained comparisons are nested too deeply", node.offset);
  }
  return node;
}

}  // namespace portune::expression
