#include "core/metrics/derived_metrics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/expression/evaluator.hpp"
#include "core/expression/expression.hpp"
#include "core/expression/fault.hpp"
#include "core/expression/lexer.hpp"
#include "core/support/overloaded.hpp"

namespace portune {
namespace {

[[noreturn]] void refuse_metric(std::string_view name, std::string_view cause) {
  throw InputError(fmt::format("metric '{}': {}", name, cause));
}

/// The parameters come first among the variables, then every other name that is no constant.
Expression parse_with_free_names(const std::string& text, Scope& scope) {
  try {
    expression::Heap heap;
    std::set<std::string_view> free;
    for (const expression::Token& token : expression::tokenize(text, heap)) {
      if (token.kind == expression::Token::Kind::name && token.text != "math.pi" &&
          !scope.constants.contains(std::string(token.text))) {
        free.insert(token.text);
      }
    }
    scope.variables.insert(scope.variables.end(), free.begin(), free.end());
  } catch (const expression::Fault& fault) {
    throw ExpressionError(text, fault);
  }
  return {text, scope};
}

class MetricFormula {
 public:
  MetricFormula(const MetricDefinition& definition, Scope scope)
      : m_parameter_count(scope.variables.size()),
        m_expression(parse_with_free_names(definition.expression, scope)),
        m_variables(std::move(scope.variables)) {}

  [[nodiscard]] const std::string& text() const { return m_expression.text(); }

  [[nodiscard]] bool reads_parameter() const {
    const std::span<const std::size_t> used = m_expression.variables_used();
    return !used.empty() && used.front() < m_parameter_count;
  }

  /// The metrics and measured quantities that it names.
  [[nodiscard]] std::vector<std::string> operands() const {
    std::vector<std::string> names;
    for (const std::size_t slot : m_expression.variables_used()) {
      if (slot >= m_parameter_count) {
        names.push_back(m_variables[slot]);
      }
    }
    return names;
  }

  /// Throws expression::Fault.
  [[nodiscard]] std::optional<double> evaluate(std::span<const Value> configuration,
                                               const Figures& figures) const {
    Values values(m_variables.size());
    for (const std::size_t slot : m_expression.variables_used()) {
      const auto figure = figures.find(m_variables[slot]);
      if (slot < std::min(m_parameter_count, configuration.size())) {
        values[slot] = configuration[slot];
      } else if (slot >= m_parameter_count && figure != figures.end()) {
        values[slot] = figure->second;
      } else {
        return std::nullopt;
      }
    }
    expression::Heap heap;
    const double number = std::visit(
        Overloaded{
            [](const std::string&) -> double { expression::fail("expected a number, not str"); },
            [](auto held) { return static_cast<double>(held); }},
        expression::evaluate(m_expression.tree(), values, heap).to_value());
    return std::isfinite(number) ? std::optional(number) : std::nullopt;
  }

 private:
  std::size_t m_parameter_count;
  Expression m_expression;
  std::vector<std::string> m_variables;
};

std::string as_operand(const std::string& name) {
  std::string letters = name;
  std::erase(letters, '.');
  return expression::is_identifier(letters) ? name : '`' + name + '`';
}

}  // namespace

struct DerivedMetrics::Parsed {
  std::vector<MetricDefinition> definitions;
  Scope scope;
  std::map<std::string, MetricFormula, std::less<>> formulas;
  /// Each comes after those that it uses. One that depends on itself is left out, here and below.
  std::vector<std::string> order;
  std::map<std::string, Sources> sources;
  std::set<std::string> inputs;

  /// False if it must wait for another.
  bool place(const std::string& name, const MetricFormula& formula) {
    Sources own{.metrics = {{name, formula.text()}}, .has_parameter = formula.reads_parameter()};
    for (const std::string& operand : formula.operands()) {
      if (!formulas.contains(operand)) {
        own.measured.insert(operand);
      } else if (sources.contains(operand)) {
        own.add(sources.at(operand));
      } else {
        return false;
      }
    }
    inputs.insert(own.measured.begin(), own.measured.end());
    sources[name] = std::move(own);
    order.push_back(name);
    return true;
  }
};

void DerivedMetrics::Sources::add(const Sources& more) {
  measured.insert(more.measured.begin(), more.measured.end());
  metrics.insert(more.metrics.begin(), more.metrics.end());
  has_parameter = has_parameter || more.has_parameter;
}

DerivedMetrics::DerivedMetrics(std::vector<MetricDefinition> definitions,
                               const ProblemRecord& problem,
                               std::map<std::string, Value> constants) {
  if (definitions.size() > most_metrics) {
    throw InputError(fmt::format("a problem can have at most {} metrics", most_metrics));
  }
  constants.insert(problem.sizes.begin(), problem.sizes.end());
  if (problem.work) {
    constants.insert({{"work_amount", problem.work->amount},
                      {"work_bytes", problem.work->bytes},
                      {"work_operations", problem.work->operations}});
  }
  Parsed all{std::move(definitions), {problem.parameters, std::move(constants)}};
  for (const MetricDefinition& definition : all.definitions) {
    try {
      if (!definition.expression.empty()) {
        all.formulas.try_emplace(definition.name, definition, all.scope);
      }
    } catch (const ExpressionError& error) {
      refuse_metric(definition.name, error.what());
    }
  }
  for (bool progress = true; std::exchange(progress, false);) {
    for (const auto& [name, formula] : all.formulas) {
      progress = (!all.sources.contains(name) && all.place(name, formula)) || progress;
    }
  }
  m_parsed = std::make_shared<const Parsed>(std::move(all));
}

const DerivedMetrics::Parsed& DerivedMetrics::parsed() const {
  static const Parsed none;
  return m_parsed ? *m_parsed : none;
}

std::span<const MetricDefinition> DerivedMetrics::definitions() const {
  return parsed().definitions;
}

std::vector<std::string> DerivedMetrics::names() const {
  std::vector<std::string> all;
  for (const MetricDefinition& definition : definitions()) {
    if (defines(definition.name)) {
      all.push_back(definition.name);
    }
  }
  return all;
}

bool DerivedMetrics::defines(std::string_view name) const {
  return parsed().formulas.contains(name);
}

DerivedMetrics::Sources DerivedMetrics::sources_of(const std::string& name) const {
  if (const auto found = parsed().sources.find(name); found != parsed().sources.end()) {
    return found->second;
  }
  return defines(name) ? Sources{} : Sources{.measured = {name}};
}

const std::set<std::string>& DerivedMetrics::inputs() const { return parsed().inputs; }

void DerivedMetrics::evaluate(std::span<const Value> configuration, Figures& figures) const {
  std::erase_if(figures, [this](const auto& figure) { return defines(figure.first); });
  for (const std::string& name : parsed().order) {
    try {
      if (const auto value = parsed().formulas.at(name).evaluate(configuration, figures)) {
        figures.emplace(name, *value);
      }
    } catch (const expression::Fault&) {
      // It has no value for this result.
    }
  }
}

void DerivedMetrics::require_sound(const std::string& name, std::span<const Value> example) const {
  const Parsed& all = parsed();
  if (!defines(name)) {
    return;
  }
  if (std::ranges::count(all.scope.variables, name) > 0 || all.scope.constants.contains(name)) {
    refuse_metric(name, "a parameter, a size or a constant has that name");
  }
  if (!all.sources.contains(name)) {
    refuse_metric(name, "it depends on itself, or on a metric that does");
  }
  const MetricFormula& formula = all.formulas.at(name);
  Figures stand_ins;
  for (const std::string& operand : formula.operands()) {
    stand_ins[operand] = 1;
  }
  try {
    std::ignore = formula.evaluate(example, stand_ins);
  } catch (const expression::Fault& fault) {
    if (fault.kind() == expression::Fault::Kind::invalid) {
      refuse_metric(name, ExpressionError(formula.text(), fault).what());
    }
  }
}

void DerivedMetrics::require_inputs(const std::string& name,
                                    std::span<const std::string> measured) const {
  if (!defines(name)) {
    return;
  }
  std::vector<std::string> known = parsed().scope.variables;
  for (const auto& [constant, value] : parsed().scope.constants) {
    known.push_back(constant);
  }
  std::ranges::remove_copy(names(), std::back_inserter(known), name);
  known.insert(known.end(), measured.begin(), measured.end());
  std::ranges::transform(known, known.begin(), as_operand);
  for (const std::string& input : sources_of(name).measured) {
    if (std::ranges::count(measured, input) > 0) {
      continue;
    }
    // A unit that was left out, or the head of a name such as GFLOP/s, is as likely as a typo.
    const auto longer = std::ranges::find_if(known, [&](const std::string& other) {
      return other.starts_with(input + '_') || other.starts_with('`' + input);
    });
    const std::string hint =
        longer != known.end() ? suggestion(*longer, {&*longer, 1}) : suggestion(input, known);
    refuse_metric(name, fmt::format("unknown name '{:.80}'{}\nThe known names are {}", input, hint,
                                    fmt::join(known, ", ")));
  }
}

}  // namespace portune
