#include "analysis/lookup/demands.hpp"

#include <algorithm>
#include <utility>

#include "analysis/lookup/translation.hpp"
#include "core/expression/evaluator.hpp"
#include "core/expression/fault.hpp"

namespace portune::analysis::lookup {

Demands::Demands(const Subject& subject) : m_parameter_count(subject.space.parameters.size()) {
  Scope scope{.variables = names_of(subject.space.parameters),
              .constants = subject.space.constants};
  scope.variables.insert(scope.variables.end(), subject.size_names.begin(),
                         subject.size_names.end());
  for (const std::string& text : subject.space.conditions) {
    const Expression condition(text, scope);
    add_parts(condition, condition.tree(), false);
  }
  for (const std::string& text : subject.value_conditions) {
    const Expression condition(text, scope);
    add_parts(condition, condition.tree(), true);
  }
}

void Demands::add_parts(const Expression& condition, const expression::Node& tree,
                        bool lists_values) {
  if (tree.form == expression::Form::conjunction) {
    for (const expression::Node& operand : tree.operands) {
      add_parts(condition, operand, lists_values);
    }
    return;
  }
  std::vector<std::size_t> parameters = variables_of(tree);
  std::erase_if(parameters, [&](std::size_t slot) { return slot >= m_parameter_count; });
  m_parts.push_back({condition, &tree, lists_values, std::move(parameters)});
}

Demand Demands::of(const Values& configuration) {
  std::set<Term> terms;
  for (Part& part : m_parts) {
    if (const Term term = term_of(part, configuration); m_pool.constant(term).value_or(0) == 0) {
      terms.insert(term);
    }
  }
  return {terms.begin(), terms.end()};
}

Term Demands::term_of(Part& part, const Values& configuration) {
  Values read;
  for (const std::size_t parameter : part.parameters) {
    read.push_back(configuration[parameter]);
  }
  const auto [entry, is_new] = part.translations.try_emplace(std::move(read));
  if (!is_new) {
    return entry->second;
  }
  if (const std::optional<Term> term = translate(*part.tree, configuration, m_pool)) {
    return entry->second = *term;
  }
  if (part.lists_values) {
    m_has_skipped_values = true;
    return entry->second = m_pool.number(1);
  }
  m_untranslated.insert(part.condition.text());
  return entry->second = m_pool.undefined();
}

bool Demands::allow(const Values& configuration, const Shape& shape) const {
  Values variables = configuration;
  variables.insert(variables.end(), shape.begin(), shape.end());
  expression::Heap heap;
  try {
    return std::ranges::all_of(m_parts, [&](const Part& part) {
      return part.lists_values || evaluate(*part.tree, variables, heap).is_true();
    });
  } catch (const expression::Fault&) {
    return false;
  }
}

Term Demands::all_of(const Demand& demand) {
  Term all = m_pool.number(1);
  for (const Term term : demand) {
    all = m_pool.both(all, term);
  }
  return all;
}

}  // namespace portune::analysis::lookup
