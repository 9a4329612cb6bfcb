#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "stencil/language/checker.hpp"
#include "stencil/language/flow.hpp"
#include "stencil/language/library.hpp"
#include "stencil/language/limits.hpp"

namespace portune::stencil {

void Checker::check_entry(const std::map<std::string, ElementType>& types) {
  const syntax::Declarator& head = m_entry->head;
  if (head.type.base != syntax::Type::Base::nothing) {
    refuse(head.place,
           fmt::format("'{}' must return void, and write its result to an image", head.name));
  }
  m_frame = {.function = m_entry, .uses = &m_uses.at(m_entry), .scopes = {Scope()}};
  m_open_functions.insert(m_entry);
  Function function{.name = head.name, .place = head.place};
  for (const syntax::Declarator& parameter : m_entry->parameters) {
    const auto chosen = types.find(parameter.name);
    declare_argument(parameter, chosen == types.end() ? parameter.type.element : chosen->second);
    copy_if_needed(parameter, function.body);
  }
  check_body(std::move(function));
  warn_of_unused_helpers();
}

void Checker::warn_of_unused_helpers() {
  std::set<const syntax::Function*> checked{m_entry};
  for (const auto& instance : m_instances) {
    checked.insert(instance.first.first);
  }
  for (const auto& [name, function] : m_functions) {
    if (!checked.contains(function)) {
      warn(function->head.place,
           fmt::format("the stencil never calls '{}', so only its syntax is checked", name));
    }
  }
}

void Checker::declare_argument(const syntax::Declarator& declarator, ElementType type) {
  require_object_type(declarator);
  if (declarator.name.empty()) {
    refuse(declarator.place, "each argument of the stencil needs a name");
  }
  if (const Symbol* hidden = find(declarator.name);
      hidden != nullptr && hidden->variable < axis_count) {
    refuse(declarator.place,
           fmt::format("'{}' is built in, and cannot be an argument", declarator.name));
  }
  if (is_scalar_reference(declarator.type) && m_frame.uses->changed.contains(declarator.name)) {
    refuse(declarator.place,
           fmt::format("all pixels share '{}', so writing it would race", declarator.name));
  }
  Variable argument{.name = declarator.name,
                    .place = declarator.place,
                    .storage = Storage::argument,
                    .shape = declarator.type.image ? Shape::image : Shape::scalar,
                    .type = type};
  const Symbol symbol{.variable = axis_count + m_stencil.arguments.size(),
                      .extents = extents_of(declarator.type, declarator.place, true),
                      .boolean = declarator.type.base == syntax::Type::Base::boolean};
  if (!symbol.extents.empty()) {
    argument.shape = Shape::array;
    if (symbol.extents[0] != 0) {
      argument.length = length_of(symbol.extents, limits::extent, declarator.place);
    }
  }
  if (declarator.type.base == syntax::Type::Base::pixel && type != ElementType::float32 &&
      bits_of(type) >= 32) {
    m_wide_pixel = symbol.variable;
  }
  m_stencil.variables[symbol.variable] = std::move(argument);
  m_stencil.arguments.push_back({.variable = symbol.variable});
  name_symbol(declarator, symbol);
}

void Checker::copy_if_needed(const syntax::Declarator& declarator, Block& body) {
  const auto found = m_frame.scopes.back().find(declarator.name);
  if (found == m_frame.scopes.back().end()) {
    return;
  }
  const Symbol symbol = found->second;
  const Variable original = variable(symbol);
  const bool assigned_argument =
      original.storage == Storage::argument && m_frame.uses->assigned.contains(declarator.name);
  if (original.shape == Shape::scalar &&
      (assigned_argument || m_frame.uses->addressed.contains(declarator.name))) {
    m_frame.scopes.back().erase(found);
    define(declarator, {.type = original.type}, {},
           operand_list(read(symbol.variable, declarator.place)), body);
  } else if (assigned_argument && !symbol.extents.empty() && !symbol.offset) {
    found->second.offset =
        add_variable({.name = declarator.name + "_at", .place = declarator.place});
    body.statements.push_back({declarator.place, Declare{.variable = *found->second.offset}});
  }
}

void Checker::check_body(Function function) {
  // The parameters and the outermost block share a scope.
  for (const syntax::Statement& child : m_frame.function->body.children) {
    statement(child, function.body);
  }
  if (function.result && ways_out(function.body).end) {
    if (!m_frame.returns) {
      refuse(function.place, fmt::format("'{}' never returns a value", function.name));
    }
    warn(function.place, fmt::format("'{}' may reach its end, and then returns 0", function.name));
    function.body.statements.push_back(
        {function.place,
         Return{m_build.convert(m_build.integer(0, function.place), *function.result)}});
  }
  m_stencil.functions.push_back(std::move(function));
}

Expression Checker::call_library(const syntax::Expression& node) {
  if (const Symbol* symbol = find(node.name);
      symbol != nullptr && variable(*symbol).shape == Shape::image) {
    refuse(node.place, fmt::format("'{0}' is an image: write {0}[idx][idy]", node.name));
  }
  if (node.name.starts_with("atom")) {
    refuse(node.place, "stencils have no atomics: each pixel writes only its own place");
  }
  if (node.name.starts_with("get_") &&
      (node.name.ends_with("_id") || node.name.ends_with("_size"))) {
    refuse(node.place, "a stencil sees no work-items: its position is idx, idy and idz");
  }
  const auto operands = [&] {
    std::vector<Expression> values;
    values.reserve(node.operands.size());
    for (const syntax::Expression& operand : node.operands) {
      values.push_back(value(operand));
    }
    return values;
  };
  if (std::optional<Expression> result = library_call(m_build, node.name, operands, node.place)) {
    return std::move(*result);
  }
  std::vector<std::string> known = library_functions();
  for (const auto& entry : m_functions) {
    known.push_back(entry.first);
  }
  refuse(node.place,
         fmt::format("unknown function '{}'{}", node.name, suggestion(node.name, known)));
}

Expression Checker::call(const syntax::Expression& node, bool needs_result) {
  const auto found = m_functions.find(node.name);
  if (found == m_functions.end()) {
    return call_library(node);
  }
  const syntax::Function& helper = *found->second;
  if (m_frame.function == nullptr) {
    refuse(node.place, "outside a function, only built-in functions can be called");
  }
  if (node.operands.size() != helper.parameters.size()) {
    refuse(node.place, fmt::format("'{}' takes {} argument(s), not {}", node.name,
                                   helper.parameters.size(), node.operands.size()));
  }
  if (needs_result && helper.head.type.base == syntax::Type::Base::nothing) {
    refuse(node.place, fmt::format("'{}' returns no value", node.name));
  }
  std::vector<Binding> bindings;
  bindings.reserve(node.operands.size());
  std::vector<Expression> operands;
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    bindings.push_back(pass(helper.parameters[i], m_uses.at(&helper), node.operands[i], operands));
  }
  const FunctionId id = instantiate(helper, bindings, node.place).function;
  Expression result = m_build.node(Expression::Kind::call, helper.head.type.element, node.place,
                                   std::move(operands));
  result.function = id;
  return result;
}

Checker::Binding Checker::pass(const syntax::Declarator& parameter, const Uses& uses,
                               const syntax::Expression& node, std::vector<Expression>& operands) {
  require_object_type(parameter);
  if (parameter.type.image) {
    return {.symbol = image(node, parameter.type)};
  }
  if (parameter.type.is_scalar() && !is_scalar_reference(parameter.type)) {
    operands.push_back(value_as(node, parameter.type));
    return {};
  }
  Pointer passed = pointer_as(node, parameter.type);
  const Variable& array = variable(passed.array);
  Binding binding{.symbol = passed.array, .type = array.type};
  if (array.storage == Storage::local || array.storage == Storage::parameter) {
    binding.local_length = *array.length;
    binding.symbol->variable = 0;
    operands.push_back(read(passed.array.variable, node.place));
  }
  const bool moves = !parameter.type.is_scalar() && uses.assigned.contains(parameter.name);
  binding.has_offset = moves || !is_literal(passed.offset) || is_true(passed.offset.value);
  if (binding.has_offset) {
    operands.push_back(std::move(passed.offset));
  }
  return binding;
}

Checker::Instance Checker::instantiate(const syntax::Function& helper,
                                       const std::vector<Binding>& bindings, Place place) {
  const syntax::Declarator& head = helper.head;
  if (m_open_functions.contains(&helper)) {
    refuse(place, fmt::format("'{}' calls itself, but devices have no recursion", head.name));
  }
  if (const auto found = m_instances.find({&helper, bindings}); found != m_instances.end()) {
    m_build.count(found->second.size, place);
    m_deepest = std::max(m_deepest, m_depth + found->second.depth);
    Deeper::check(m_deepest, limits::depth, m_stencil.source, place);
    return found->second;
  }
  if (!head.type.is_scalar() || head.type.reference ||
      head.type.base == syntax::Type::Base::deduced) {
    refuse(head.place, "a helper returns a number of a stated type, or void");
  }
  Deeper::check(static_cast<int>(m_open_functions.size()), limits::calls, m_stencil.source, place);
  const std::size_t size_before = m_build.size();
  const int deepest_before = std::exchange(m_deepest, m_depth);
  Frame caller = std::exchange(
      m_frame, {.function = &helper, .uses = &m_uses.at(&helper), .scopes = {Scope()}});
  m_open_functions.insert(&helper);

  Function function{.name = head.name, .place = head.place};
  if (head.type.base != syntax::Type::Base::nothing) {
    function.result = head.type.element;
  }
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    declare_parameter(helper.parameters[i], bindings[i], function);
  }
  check_body(std::move(function));

  m_open_functions.erase(&helper);
  m_frame = std::move(caller);
  const Instance instance{m_stencil.functions.size() - 1, m_build.size() - size_before,
                          m_deepest - m_depth};
  m_deepest = std::max(m_deepest, deepest_before);
  return m_instances[{&helper, bindings}] = instance;
}

void Checker::declare_parameter(const syntax::Declarator& declarator, const Binding& binding,
                                Function& function) {
  const auto add_parameter = [&](std::string_view suffix, Variable parameter) {
    parameter.name = (declarator.name.empty() ? "unused" : declarator.name) + std::string(suffix);
    parameter.place = declarator.place;
    parameter.storage = Storage::parameter;
    return function.parameters.emplace_back(add_variable(std::move(parameter)));
  };
  if (!binding.symbol) {
    name_symbol(declarator, {.variable = add_parameter("", {.type = declarator.type.element}),
                             .boolean = declarator.type.base == syntax::Type::Base::boolean});
    copy_if_needed(declarator, function.body);
    return;
  }
  Symbol symbol = viewed(*binding.symbol, declarator);
  if (binding.local_length != 0) {
    symbol.variable = add_parameter(
        "", {.shape = Shape::array, .type = binding.type, .length = binding.local_length});
  }
  if (binding.has_offset) {
    symbol.offset = add_parameter("_at", {});
  }
  name_symbol(declarator, std::move(symbol));
}

}  // namespace portune::stencil
