#include "analysis/shapes/conditions.hpp"

#include <algorithm>

#include "core/value.hpp"

namespace portune::analysis::shapes {
namespace {

Scope scope_with_sizes(const SpaceDefinition& space, std::span<const std::string> size_names) {
  Scope scope{.variables = names_of(space.parameters), .constants = space.constants};
  scope.variables.insert(scope.variables.end(), size_names.begin(), size_names.end());
  return scope;
}

}  // namespace

Conditions::Conditions(const SpaceDefinition& space, std::span<const std::string> size_names) {
  const Scope scope = scope_with_sizes(space, size_names);
  for (const std::string& condition : space.conditions) {
    m_expressions.emplace_back(condition, scope);
  }
}

bool Conditions::hold(std::span<const Value> configuration,
                      std::span<const std::int64_t> shape) const {
  if (m_expressions.empty()) {
    return true;
  }
  Values variables;
  variables.reserve(configuration.size() + shape.size());
  variables.assign(configuration.begin(), configuration.end());
  variables.insert(variables.end(), shape.begin(), shape.end());
  try {
    return std::ranges::all_of(m_expressions, [&](const Expression& condition) {
      return is_truthy(condition.evaluate(variables));
    });
  } catch (const ExpressionError&) {
    return false;
  }
}

bool uses_sizes(const std::string& condition, const SpaceDefinition& space,
                std::span<const std::string> size_names) {
  const Expression expression(condition, scope_with_sizes(space, size_names));
  const std::span<const std::size_t> used = expression.variables_used();
  return !used.empty() && used.back() >= space.parameters.size();
}

}  // namespace portune::analysis::shapes
