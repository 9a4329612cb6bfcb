#include "stencil/analysis/interpreter.hpp"

#include <algorithm>
#include <numeric>

#include "core/support/overloaded.hpp"
#include "stencil/analysis/comparison.hpp"
#include "stencil/analysis/transfer.hpp"

namespace portune::stencil::abstract {
namespace {

/// In operations and copied variables. It takes a few seconds at most.
constexpr std::size_t most_work = 5'000'000;

}  // namespace

Interpreter::Interpreter(const Stencil& stencil, const Givens& givens)
    : m_stencil(stencil),
      m_givens(givens),
      m_forms(stencil),
      m_referents(stencil.variables.size()),
      m_latest(stencil.expression_count),
      m_loop_seen(stencil.loop_count) {
  std::iota(m_referents.begin(), m_referents.end(), VariableId{0});
  m_analysis.loops.resize(stencil.loop_count);
  m_analysis.expressions.resize(stencil.expression_count);
  for (std::size_t axis = 0; axis < axis_count; ++axis) {
    const std::int64_t extent = givens.extent ? givens.extent->at(axis) : limits::extent;
    m_grid.at(axis) = {0, static_cast<double>(extent - 1)};
  }
  m_state = {.alive = true, .certain = true, .coordinates = m_grid};
  for (const StencilArgument& argument : stencil.arguments) {
    const Variable& variable = stencil.variable(argument);
    ArgumentFacts& facts = m_analysis.arguments.emplace_back();
    facts.length = variable.length;
    if (const auto found = givens.lengths.find(argument.variable); found != givens.lengths.end()) {
      facts.length = variable.length.value_or(found->second);
    }
    if (const auto found = givens.values.find(argument.variable); found != givens.values.end()) {
      m_state.set(argument.variable, {constant({found->second, variable.type})});
    }
  }
}

Analysis Interpreter::run() && {
  execute(m_stencil.entry().body);
  merge(m_state, std::move(m_returned));
  for (std::size_t i = 0; i < m_analysis.arguments.size(); ++i) {
    m_analysis.arguments[i].always_written = m_state.alive && m_state.written[i];
  }
  drop_facts_of_uncounted_loops();
  return std::move(m_analysis);
}

void Interpreter::execute(const Block& block) {
  for (const Statement& statement : block.statements) {
    execute(statement);
  }
  leave_scope(block);
}

void Interpreter::execute(const Statement& statement) {
  if (!m_state.alive) {
    return;
  }
  m_place = statement.place;
  spend(1);
  std::visit(Overloaded{[&](const Declare& declaration) { declare(declaration); },
                        [&](const Evaluate& evaluation) { evaluate(evaluation.expression); },
                        [&](const Block& block) { execute(block); },
                        [&](const If& branch) { choose(branch); },
                        [&](const Switch& choice) { choose(choice); },
                        [&](const Loop& loop) { repeat(loop, statement.place); },
                        [&](const Break&) { jump_to(m_broken); },
                        [&](const Continue&) { jump_to(m_continued); },
                        [&](const Return& exit) {
                          if (exit.value) {
                            m_state.set(result_slot, {evaluate(*exit.value)});
                          }
                          ++m_returns;
                          jump_to(m_returned);
                        }},
             statement.node);
}

void Interpreter::declare(const Declare& declare) {
  const Variable& variable = m_stencil.variables[declare.variable];
  const Value zero = after_conversion(constant({std::int64_t{0}}), variable.type);
  m_state.set(declare.variable, filled(variable, zero));
  for (std::size_t i = 0; i < declare.values.size(); ++i) {
    write_element(declare.variable, point(static_cast<double>(i)), evaluate(declare.values[i]));
  }
}

void Interpreter::choose(const If& branch) {
  const bool certain = m_state.certain;
  const std::size_t jumps = m_jumps;
  Ways ways = divide(branch.condition);
  m_state = std::move(ways.yes);
  execute(branch.then);
  std::swap(m_state, ways.no);
  execute(branch.otherwise);
  merge(m_state, std::move(ways.no));
  m_state.certain |= certain && m_jumps == jumps;
}

void Interpreter::choose(const Switch& choice) {
  const Value value = evaluate(choice.value);
  const auto label_value = [&](const Case& option) {
    return constant({*option.label, value.type});
  };
  const auto matches = [&](const Case& option) {
    return option.label ? given(value, Operator::equal, label_value(option), true) : std::nullopt;
  };
  const auto covered = static_cast<double>(std::ranges::count_if(
      choice.cases, [&](const Case& option) { return matches(option).has_value(); }));
  const bool may_miss = value.exact ? covered == 0 : covered <= value.range.width();
  spend(choice.cases.size());

  // All ways in are found first, while the value's parts are still the latest.
  State before = std::exchange(m_state, State());
  before.certain &= value.exact.has_value();
  std::vector<State> entries;
  for (const Case& option : choice.cases) {
    const std::optional<Value> match = matches(option);
    entries.push_back(match || (!option.label && may_miss) ? before : State());
    spend(entries.back().variables.size());
    if (match && m_forms.is_pure(choice.value)) {
      narrow(entries.back(), choice.value, *match);
    }
  }
  const bool has_default =
      std::ranges::any_of(choice.cases, [](const Case& option) { return !option.label; });
  State outer = std::exchange(m_broken, may_miss && !has_default ? std::move(before) : State());
  for (std::size_t i = 0; i < choice.cases.size(); ++i) {
    merge(m_state, std::move(entries[i]));
    execute(choice.cases[i].body);
  }
  merge(m_state, std::exchange(m_broken, std::move(outer)));
}

void Interpreter::jump_to(State& target) {
  ++m_jumps;
  merge(target, std::exchange(m_state, State()));
}

void Interpreter::leave_scope(const Block& block) {
  for (const Statement& statement : block.statements) {
    if (const auto* declare = std::get_if<Declare>(&statement.node)) {
      m_state.variables.erase(declare->variable);
    }
  }
  spend(block.statements.size() / 16);
}

void Interpreter::merge(State& into, State other) {
  spend(other.variables.size());
  into = joined(std::move(into), std::move(other), m_grid);
}

void Interpreter::spend(std::size_t work) {
  m_work += work;
  if (m_work > most_work) {
    m_stencil.source.refuse(m_place,
                            "the stencil is too intricate to analyse: nest fewer loops here");
  }
}

State Interpreter::copy_of_state() {
  spend(m_state.variables.size());
  return m_state;
}

}  // namespace portune::stencil::abstract
