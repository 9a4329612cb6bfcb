#include "core/space/activity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <map>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "core/expression/evaluator.hpp"
#include "core/expression/fault.hpp"
#include "core/expression/lexer.hpp"
#include "core/expression/limits.hpp"

namespace portune {
namespace {

constexpr std::string_view activity_phrase = " is active when ";

std::string python_literal(const Value& value) {
  std::string text = to_text(value);
  if (!std::holds_alternative<std::string>(value)) {
    return text;
  }
  boost::replace_all(text, "\\", "\\\\");
  boost::replace_all(text, "'", "\\'");
  return fmt::format("'{}'", text);
}

/// In backticks if it is a reserved word, as `lambda` is.
std::string python_name(const std::string& name) {
  expression::Heap heap;
  return tokenize(name, heap).front().kind == expression::Token::Kind::name ? name
                                                                            : '`' + name + '`';
}

/// Leaves out empty and repeated terms.
std::string joined_terms(std::span<const std::string> terms, std::string_view keyword) {
  std::vector<std::string_view> kept;
  std::size_t length = 0;
  for (const std::string& term : terms) {
    if (!term.empty() && std::ranges::count(kept, term) == 0) {
      kept.emplace_back(term);
      length += term.size();
    }
    // Each link of a chain repeats the tests before it.
    if (length > expression::max_text_bytes) {
      throw InputError("the parameters' activities depend on each other in too many ways");
    }
  }
  return kept.size() < 2 ? std::string(kept.empty() ? "" : kept.front())
                         : fmt::format("({})", fmt::join(kept, fmt::format(") {} (", keyword)));
}

/// Rewrites tests and conditions so that they never read an inactive parameter. A comparison that
/// would is undecided, and `and`, `or` and `not` pass that on unless their other operands decide.
class Shield {
 public:
  /// `written` has the tests as the user gave them, by the parameter's position.
  Shield(const Scope& scope, std::map<std::size_t, Expression> written)
      : m_scope(scope), m_written(std::move(written)) {}

  /// False where it is undecided.
  const std::string& test_of(std::size_t parameter) {
    if (!m_tests.contains(parameter)) {
      const std::string& name = m_scope.variables[parameter];
      if (const auto start = std::ranges::find(m_path, name); start != m_path.end()) {
        throw InputError(fmt::format("whether '{}' is active depends on itself: {} -> {}", name,
                                     fmt::join(start, m_path.end(), " -> "), name));
      }
      m_path.push_back(name);
      const Expression& test = m_written.at(parameter);
      m_tests.emplace(parameter, shielded(test, test.tree(), false));
      m_path.pop_back();
    }
    return m_tests.at(parameter);
  }

  /// True where it is undecided.
  std::string condition(const Expression& written) {
    return shielded(written, written.tree(), true);
  }

 private:
  using Node = expression::Node;
  using Form = expression::Form;

  static std::string text_of(const Expression& whole, const Node& part) {
    return boost::trim_copy(whole.text().substr(part.begin, part.end - part.begin));
  }

  std::string shielded(const Expression& whole, const Node& node, bool if_undecided) {
    if (std::ranges::none_of(variables_of(node),
                             [&](std::size_t slot) { return m_written.contains(slot); })) {
      return text_of(whole, node);
    }
    if (node.is(expression::Operator::logical_not)) {
      return fmt::format("not ({})", shielded(whole, node.operands.front(), !if_undecided));
    }
    if (node.form == Form::conjunction || node.form == Form::disjunction) {
      std::vector<std::string> terms;
      terms.reserve(node.operands.size());
      for (const Node& operand : node.operands) {
        terms.push_back(shielded(whole, operand, if_undecided));
      }
      return joined_terms(terms, node.form == Form::conjunction ? "and" : "or");
    }
    const std::string decided = is_decided(whole, node);
    return if_undecided ? fmt::format("not ({}) or ({})", decided, text_of(whole, node))
                        : fmt::format("({}) and ({})", decided, text_of(whole, node));
  }

  /// The test that evaluating `node` reads only active parameters. Empty if it always does.
  std::string is_decided(const Expression& whole, const Node& node) {
    std::vector<std::string> terms;
    if (node.form == Form::variable || node.form == Form::comprehension) {
      for (const std::size_t slot : variables_of(node)) {
        terms.push_back(m_written.contains(slot) ? test_of(slot) : "");
      }
      return joined_terms(terms, "and");
    }
    for (const Node& operand : node.operands) {
      terms.push_back(is_decided(whole, operand));
    }
    if (node.form == Form::conditional) {
      const std::string test = text_of(whole, node.operands.front());
      terms[1] = terms[1].empty() ? "" : fmt::format("not ({}) or ({})", test, terms[1]);
      terms[2] = terms[2].empty() ? "" : fmt::format("({}) or ({})", test, terms[2]);
    }
    if (node.form == Form::conjunction || node.form == Form::disjunction) {
      // An operand is read only if none before it has settled the result.
      std::vector<std::string> settled;
      for (std::size_t i = 0; i < terms.size(); ++i) {
        if (!terms[i].empty()) {
          settled.push_back(terms[i]);
          terms[i] = joined_terms(settled, "or");
          settled.pop_back();
        }
        const std::string operand = text_of(whole, node.operands[i]);
        settled.push_back(node.form == Form::conjunction ? "not (" + operand + ")" : operand);
      }
    }
    return joined_terms(terms, "and");
  }

  const Scope& m_scope;
  std::map<std::size_t, Expression> m_written;
  std::map<std::size_t, std::string> m_tests;
  /// The parameters whose tests are being worked out.
  std::vector<std::string> m_path;
};

std::size_t position_among(const std::vector<std::string>& parameters, const std::string& name) {
  const auto found = std::ranges::find(parameters, name);
  if (found == parameters.end()) {
    throw InputError(fmt::format("there is no parameter '{}' to be active or not{}", name,
                                 suggestion(name, parameters)));
  }
  return static_cast<std::size_t>(found - parameters.begin());
}

/// Removes the entries that `active_when` makes from the conditions.
std::map<std::size_t, Expression> take_tests(std::vector<std::string>& conditions,
                                             const Scope& scope) {
  std::map<std::size_t, Expression> tests;
  std::erase_if(conditions, [&](const std::string& condition) {
    const std::size_t phrase = condition.find(activity_phrase);
    const std::string name = condition.substr(0, phrase);
    if (phrase == std::string::npos || !expression::is_identifier(name)) {
      return false;
    }
    const Expression test(condition.substr(phrase + activity_phrase.size()), scope);
    if (!tests.emplace(position_among(scope.variables, name), test).second) {
      throw InputError(fmt::format("two conditions say when '{}' is active", name));
    }
    return true;
  });
  return tests;
}

Value resting_value(const Parameter& parameter) {
  if (parameter.values.empty()) {
    throw InputError(fmt::format("parameter '{}' has no values", parameter.name));
  }
  const auto usual = std::ranges::find(parameter.values, parameter.default_value);
  return usual != parameter.values.end() ? *usual : parameter.values.front();
}

/// A test that cannot be evaluated leaves the configuration out of the space as it is.
bool is_failed(const ActivityTests::Test& test, std::span<const Value> configuration) {
  try {
    expression::Heap heap;
    return !evaluate(test.expression.tree(), configuration, heap).is_true();
  } catch (const expression::Fault&) {
    return false;
  }
}

}  // namespace

std::string active_when(std::string_view parameter, std::string_view test) {
  return fmt::format("{}{}{}", parameter, activity_phrase, test);
}

void resolve_activities(SpaceDefinition& space) {
  const Scope scope{.variables = names_of(space.parameters), .constants = space.constants};
  const std::map<std::size_t, Expression> written = take_tests(space.conditions, scope);
  if (written.empty()) {
    return;
  }
  Shield shield(scope, written);
  for (std::string& condition : space.conditions) {
    condition = shield.condition(Expression(condition, scope));
  }
  for (const auto& [position, test] : written) {
    const Parameter& parameter = space.parameters[position];
    const ActivityRule& activity = space.activities.emplace_back(
        ActivityRule{parameter.name, shield.test_of(position), resting_value(parameter)});
    space.conditions.push_back(fmt::format("({}) or {} == {}", activity.test,
                                           python_name(activity.parameter),
                                           python_literal(activity.resting)));
  }
}

std::string only_at_rest(const ActivityRule& activity) {
  return fmt::format("not ({}) or {} != {}", activity.test, python_name(activity.parameter),
                     python_literal(activity.resting));
}

ActivityTests::ActivityTests(const SpaceDefinition& space) : m_names(names_of(space.parameters)) {
  const Scope scope{.variables = m_names, .constants = space.constants};
  for (const ActivityRule& activity : space.activities) {
    m_tests.push_back({position_among(scope.variables, activity.parameter),
                       Expression(activity.test, scope), activity.resting});
  }
}

std::vector<std::size_t> ActivityTests::inactive_in(std::span<const Value> configuration) const {
  std::vector<std::size_t> positions;
  for (const Test& test : m_tests) {
    if (is_failed(test, configuration)) {
      positions.push_back(test.parameter);
    }
  }
  return positions;
}

std::vector<std::string> ActivityTests::inactive_names(std::span<const Value> configuration) const {
  std::vector<std::string> names;
  for (const std::size_t position : inactive_in(configuration)) {
    names.push_back(m_names[position]);
  }
  return names;
}

std::string ActivityTests::active_assignments(std::span<const Value> configuration) const {
  const std::vector<std::size_t> inactive = inactive_in(configuration);
  std::vector<std::string> names;
  Values values;
  for (std::size_t position = 0; position < m_names.size(); ++position) {
    if (std::ranges::count(inactive, position) == 0) {
      names.push_back(m_names[position]);
      values.push_back(configuration[position]);
    }
  }
  return to_text(names, values);
}

Values ActivityTests::at_rest(Values configuration) const {
  for (const Test& test : m_tests) {
    if (is_failed(test, configuration)) {
      configuration[test.parameter] = test.resting;
    }
  }
  return configuration;
}

std::vector<std::string> inactive_names(const SpaceDefinition& space,
                                        std::span<const Value> configuration) {
  return ActivityTests(space).inactive_names(configuration);
}

std::string active_assignments(const SpaceDefinition& space, std::span<const Value> configuration) {
  return ActivityTests(space).active_assignments(configuration);
}

}  // namespace portune
