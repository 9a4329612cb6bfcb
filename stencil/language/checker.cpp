#include "stencil/language/checker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "stencil/language/limits.hpp"
#include "stencil/language/warnings.hpp"

namespace portune::stencil {

Checker::Checker(const syntax::Unit& unit, Stencil& stencil)
    : m_stencil(stencil), m_build(stencil.source) {
  for (const syntax::Function& function : unit.functions) {
    const auto [first, added] = m_functions.emplace(function.head.name, &function);
    if (!added) {
      refuse(function.head.place, fmt::format("'{}' is already defined on line {}", first->first,
                                              first->second->head.place.line));
    }
  }
  for (const syntax::Function& function : unit.functions) {
    m_uses[&function] = find_uses(function, m_functions);
  }
  choose_entry(unit);
  for (const char* name : {"idx", "idy", "idz"}) {
    m_globals[name].variable = add_variable({.name = name, .storage = Storage::coordinate});
  }
  // The arguments come next, but their types may need the globals.
  m_stencil.variables.resize(axis_count + m_entry->parameters.size());
  for (const syntax::Declarator& global : unit.globals) {
    Block none;
    declare(global, none);
  }
}

void Checker::choose_entry(const syntax::Unit& unit) {
  std::set<std::string> called;
  for (const auto& entry : m_uses) {
    called.insert(entry.second.called.begin(), entry.second.called.end());
  }
  std::vector<const syntax::Function*> candidates;
  for (const syntax::Function& function : unit.functions) {
    if (std::ranges::any_of(function.parameters, [](const auto& one) { return one.type.image; })) {
      candidates.push_back(&function);
    }
  }
  if (candidates.empty()) {
    refuse(unit.functions.empty() ? Place() : unit.functions.back().head.place,
           "expected a function that takes images, such as "
           "void smooth(Image<float> in, Image<float> out)");
  }
  const auto prefer = [&](auto predicate) {
    if (std::ranges::any_of(candidates, predicate)) {
      std::erase_if(candidates, [&](const auto* function) { return !predicate(function); });
    }
  };
  prefer([&](const auto* function) { return !called.contains(function->head.name); });
  prefer(
      [](const auto* function) { return function->head.type.base == syntax::Type::Base::nothing; });
  prefer([](const auto* function) { return !function->head.is_static; });
  m_entry = candidates[0];
  if (candidates.size() > 1 && !called.contains(m_entry->head.name)) {
    refuse(candidates[1]->head.place,
           fmt::format("a file holds one stencil, but nothing calls '{}' or '{}'",
                       m_entry->head.name, candidates[1]->head.name));
  }
}

std::int64_t Checker::constant_integer(const syntax::Expression& node, std::string_view what) {
  const Expression result = value(node);
  if (!is_literal(result) || !is_integer(result.type)) {
    refuse(node.place, fmt::format("{} must be a constant integer, such as a #define gives", what));
  }
  return std::get<std::int64_t>(result.value);
}

void Checker::require_dimensions(int dimensions, Place place) {
  if (!m_dimensions_place) {
    m_dimensions_place = place;
    m_stencil.dimensions = dimensions;
  } else if (dimensions != m_stencil.dimensions) {
    refuse(place, fmt::format("this needs a grid of {} dimensions, but line {} gives it {}",
                              dimensions, m_dimensions_place->line, m_stencil.dimensions));
  }
}

void Checker::refuse(Place place, std::string_view cause) const {
  m_stencil.source.refuse(place, cause);
}

void Checker::warn(Place place, std::string_view cause) {
  add_warning(m_stencil.warnings, m_stencil.source, place, cause);
}

Deeper Checker::descend(Place place) {
  m_deepest = std::max(m_deepest, m_depth + 1);
  return {m_depth, limits::depth, m_stencil.source, place};
}

const Variable& Checker::variable(const Symbol& symbol) const {
  return m_stencil.variables[symbol.variable];
}

VariableId Checker::add_variable(Variable variable) {
  m_build.count(1 + variable.values.size(), variable.place);
  m_stencil.variables.push_back(std::move(variable));
  return m_stencil.variables.size() - 1;
}

void Checker::name_symbol(const syntax::Declarator& declarator, Symbol symbol) {
  symbol.read_only |= declarator.type.is_const;
  Scope& scope = m_frame.scopes.empty() ? m_globals : m_frame.scopes.back();
  if (!declarator.name.empty() && !scope.emplace(declarator.name, std::move(symbol)).second) {
    refuse(declarator.place,
           fmt::format("'{}' is already declared in this scope", declarator.name));
  }
}

const Checker::Symbol* Checker::find(const std::string& name) const {
  const auto innermost = std::find_if(m_frame.scopes.rbegin(), m_frame.scopes.rend(),
                                      [&](const Scope& scope) { return scope.contains(name); });
  const Scope& scope = innermost == m_frame.scopes.rend() ? m_globals : *innermost;
  return scope.contains(name) ? &scope.at(name) : nullptr;
}

const Checker::Symbol& Checker::lookup(const syntax::Expression& name) const {
  if (const Symbol* symbol = find(name.name)) {
    return *symbol;
  }
  std::vector<std::string> known;
  const auto add_names = [&](const Scope& scope) {
    for (const auto& entry : scope) {
      known.push_back(entry.first);
    }
  };
  std::for_each(m_frame.scopes.rbegin(), m_frame.scopes.rend(), add_names);
  add_names(m_globals);
  refuse(name.place,
         fmt::format("'{}' is not declared{}", name.name, suggestion(name.name, known)));
}

}  // namespace portune::stencil
