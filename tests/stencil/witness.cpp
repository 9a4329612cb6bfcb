#include "tests/stencil/witness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>
#include <stdexcept>
#include <vector>

#include "core/support/dice.hpp"
#include "core/support/overloaded.hpp"
#include "stencil/language/arithmetic.hpp"

namespace portune::stencil {
namespace {

class FalseFact : public std::runtime_error {
  using std::runtime_error::runtime_error;
};
class OutOfSteps : public std::exception {};

/// One pixel's run.
class Witness {
 public:
  Witness(const Stencil& stencil, const Givens& givens, const Analysis& analysis, Dice& dice)
      : m_stencil(stencil),
        m_analysis(analysis),
        m_dice(dice),
        m_referents(stencil.variables.size()) {
    std::iota(m_referents.begin(), m_referents.end(), VariableId{0});
    for (std::size_t axis = 0; axis < axis_count; ++axis) {
      const std::int64_t extent = givens.extent ? givens.extent->at(axis) : 40;
      const auto step = static_cast<std::int64_t>(dice.below(static_cast<std::uint64_t>(
          dice.chance(0.6) ? std::min<std::int64_t>(extent, 3) : extent)));
      m_cells[{axis, 0}] = dice.chance(0.5) ? step : extent - 1 - step;
    }
    for (const auto& [variable, value] : givens.values) {
      m_cells[{variable, 0}] = value;
    }
  }

  void run() {
    execute(m_stencil.entry().body);
    for (std::size_t i = 0; i < m_stencil.arguments.size(); ++i) {
      require(!m_analysis.arguments[i].always_written ||
                  m_written.contains(m_stencil.arguments[i].variable),
              m_stencil.entry().place, "always_written");
    }
  }

 private:
  enum class Flow : std::uint8_t { onward, broken, continued, returned };

  [[noreturn]] void contradict(Place place, std::string_view fact) {
    throw FalseFact(m_stencil.source.message(
        place, fmt::format("false {} at pixel {}, {}", fact, integer(0), integer(1))));
  }

  void require(bool holds, Place place, const char* fact) {
    if (!holds) {
      contradict(place, fact);
    }
  }

  void step() {
    if (++m_steps > 5000) {
      throw OutOfSteps();
    }
  }

  Number any_value(ElementType type) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (m_dice.chance(0.7)) {
      const auto small = static_cast<std::int64_t>(m_dice.below(13)) - 6;
      return is_integer(type) ? *converted({small}, type) : Number(static_cast<double>(small) / 2);
    }
    if (is_integer(type)) {
      const std::array<Number, 3> large{
          lowest_of(type).value, highest_of(type).value,
          *converted({static_cast<std::int64_t>(m_dice.bits())}, type)};
      return large.at(m_dice.below(large.size()));
    }
    const std::array odd{infinity, -infinity, infinity * 0,         -1e-20,
                         1e-20,    3e9,       m_dice.unit() * 9 - 4};
    return *converted({odd.at(m_dice.below(odd.size())), ElementType::float64}, type);
  }

  Number or_any(const std::optional<Number>& number, ElementType type) {
    return number ? *number : any_value(type);
  }

  Number& cell(VariableId id, std::int64_t index = 0) {
    const Variable& variable = m_stencil.variables[id];
    const auto [entry, added] = m_cells.try_emplace({m_referents[id], index});
    if (added && variable.storage == Storage::constant) {
      entry->second = variable.values.at(static_cast<std::size_t>(index));
    } else if (added) {
      entry->second = variable.storage == Storage::argument
                          ? any_value(variable.type)
                          : *converted({std::int64_t{0}}, variable.type);
    }
    return entry->second;
  }

  std::int64_t integer(VariableId id) { return std::get<std::int64_t>(cell(id)); }

  std::int64_t value_of(const Affine& affine) {
    auto sum = static_cast<std::uint64_t>(affine.constant);
    for (const auto& [variable, factor] : affine.factors) {
      sum += static_cast<std::uint64_t>(factor) * static_cast<std::uint64_t>(integer(variable));
    }
    return static_cast<std::int64_t>(sum);
  }

  static bool allows(const std::optional<Range>& range, std::int64_t number) {
    return !range || (range->low <= number && number <= range->high);
  }

  Number& place_of(const Expression& access) {
    const ExpressionFacts& facts = m_analysis.of(access);
    const VariableId id = *access.variable;
    if (access.kind == Expression::Kind::variable) {
      return cell(id);
    }
    if (access.kind == Expression::Kind::pixel) {
      for (std::size_t axis = 0; axis < access.operands.size(); ++axis) {
        const std::int64_t offset =
            std::get<std::int64_t>(evaluate(access.operands[axis])) - integer(axis);
        require(allows(facts.offsets.at(axis), offset), access.place, "offsets");
        require(allows(m_analysis.arguments[argument_index(id)].footprint.at(axis), offset),
                access.place, "footprint");
      }
      return cell(id) = any_value(access.type);
    }
    const Variable& array = m_stencil.variables[id];
    const std::int64_t length = array.storage == Storage::argument
                                    ? m_analysis.arguments[argument_index(id)].length.value_or(1)
                                    : *array.length;
    const auto index = std::get<std::int64_t>(evaluate(access.operands[0]));
    require(facts.needs_clamp || (index >= 0 && index < length), access.place, "needs_clamp");
    return cell(id, std::clamp<std::int64_t>(index, 0, length - 1));
  }

  Number evaluate(const Expression& expression) {
    step();
    const Number value = compute(expression);
    const ExpressionFacts& facts = m_analysis.of(expression);
    require(facts.reached, expression.place, "reached");
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
      if (!allows(facts.range, *number)) {
        contradict(expression.place, fmt::format("range, for {}", *number));
      }
      require(!facts.affine || value_of(*facts.affine) == *number, expression.place, "affine");
    }
    return value;
  }

  Number compute(const Expression& node) {
    using Kind = Expression::Kind;
    const std::vector<Expression>& operands = node.operands;
    switch (node.kind) {
      case Kind::literal:
        return node.value;
      case Kind::convert:
        return or_any(converted({evaluate(operands[0]), operands[0].type}, node.type), node.type);
      case Kind::unary:
        return computed(node.op, operands[0].type, evaluate(operands[0]));
      case Kind::binary:
        return binary(node);
      case Kind::conditional:
        return evaluate(operands[is_true(evaluate(operands[0])) ? 1 : 2]);
      case Kind::assign:
        return assign(node);
      case Kind::builtin:
        return computed(node.builtin, operands[0].type, values_of(operands));
      case Kind::call:
        return call(node);
      default:
        return place_of(node);
    }
  }

  std::vector<Number> values_of(const std::vector<Expression>& operands) {
    std::vector<Number> values;
    values.reserve(operands.size());
    for (const Expression& operand : operands) {
      values.push_back(evaluate(operand));
    }
    return values;
  }

  Number binary(const Expression& node) {
    const Number left = evaluate(node.operands[0]);
    if (node.op == (is_true(left) ? Operator::logical_or : Operator::logical_and)) {
      return std::int64_t{is_true(left) ? 1 : 0};
    }
    return or_any(computed(node.op, node.operands[0].type, left, evaluate(node.operands[1])),
                  node.type);
  }

  Number assign(const Expression& node) {
    Number& target = place_of(node.operands[0]);
    Number value = evaluate(node.operands[1]);
    const Number old = target;
    if (const ElementType working = node.operands[1].type; node.op != Operator::none) {
      value =
          or_any(computed(node.op, working, *converted({old, node.type}, working), value), working);
      value =
          working == node.type ? value : or_any(converted({value, working}, node.type), node.type);
    }
    target = value;
    m_written.insert(*node.operands[0].variable);
    return node.postfix ? old : value;
  }

  Number call(const Expression& node) {
    const Function& function = m_stencil.functions[node.function];
    const std::vector<Number> values = values_of(node.operands);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const VariableId parameter = function.parameters[i];
      if (m_stencil.variables[parameter].shape == Shape::array) {
        m_referents[parameter] = m_referents[*node.operands[i].variable];
      } else {
        cell(parameter) = values[i];
      }
    }
    execute(function.body);
    return function.result ? m_result : any_value(node.type);
  }

  Flow execute(const Block& block) {
    const Overloaded of_statement{
        [&](const Declare& declaration) { return declare(declaration); },
        [&](const Evaluate& evaluation) { return evaluate(evaluation.expression), Flow::onward; },
        [&](const Block& inner) { return execute(inner); },
        [&](const If& branch) {
          return execute(is_true(evaluate(branch.condition)) ? branch.then : branch.otherwise);
        },
        [&](const Loop& loop) { return repeat(loop); },
        [&](const Switch& choice) { return choose(choice); },
        [](const Break&) { return Flow::broken; },
        [](const Continue&) { return Flow::continued; },
        [&](const Return& exit) {
          m_result = exit.value ? evaluate(*exit.value) : Number();
          return Flow::returned;
        }};
    for (const Statement& statement : block.statements) {
      if (const Flow flow = std::visit(of_statement, statement.node); flow != Flow::onward) {
        return flow;
      }
    }
    return Flow::onward;
  }

  Flow declare(const Declare& declaration) {
    std::erase_if(m_cells,
                  [&](const auto& entry) { return entry.first.first == declaration.variable; });
    std::int64_t index = 0;
    for (const Number& value : values_of(declaration.values)) {
      cell(declaration.variable, index++) = value;
    }
    return Flow::onward;
  }

  Flow repeat(const Loop& loop) {
    execute(loop.start);
    const std::optional<CountedLoop>& counted = m_analysis.loops[loop.id];
    for (std::int64_t trip = 0;; ++trip) {
      step();
      const bool goes_on =
          !loop.condition || (trip == 0 && !loop.tests_first) || is_true(evaluate(*loop.condition));
      if (counted) {
        require(integer(counted->counter) == value_of(counted->start) + trip * counted->step &&
                    goes_on == (trip < counted->trips),
                loop.condition->place, "count of a loop");
      }
      const Flow flow = goes_on ? execute(loop.body) : Flow::broken;
      if (flow == Flow::broken || flow == Flow::returned) {
        return flow == Flow::returned ? flow : Flow::onward;
      }
      if (loop.step) {
        evaluate(*loop.step);
      }
    }
  }

  Flow choose(const Switch& choice) {
    const std::optional<std::int64_t> label = std::get<std::int64_t>(evaluate(choice.value));
    auto option = std::ranges::find(choice.cases, label, &Case::label);
    if (option == choice.cases.end()) {
      option = std::ranges::find(choice.cases, std::optional<std::int64_t>(), &Case::label);
    }
    Flow flow = Flow::onward;
    for (; flow == Flow::onward && option != choice.cases.end(); ++option) {
      flow = execute(option->body);
    }
    return flow == Flow::broken ? Flow::onward : flow;
  }

  const Stencil& m_stencil;
  const Analysis& m_analysis;
  Dice& m_dice;
  std::vector<VariableId> m_referents;
  std::map<std::pair<VariableId, std::int64_t>, Number> m_cells;
  std::set<VariableId> m_written;
  Number m_result;
  int m_steps = 0;
};

}  // namespace
}  // namespace portune::stencil

namespace portune::testing {

std::optional<std::string> find_false_fact(const stencil::Stencil& stencil,
                                           const stencil::Givens& givens,
                                           const stencil::Analysis& analysis, std::uint64_t seed) {
  Dice dice(seed);
  for (int pixel = 0; pixel < 16; ++pixel) {
    try {
      stencil::Witness(stencil, givens, analysis, dice).run();
    } catch (const stencil::FalseFact& fact) {
      return fact.what();
    } catch (const stencil::OutOfSteps&) {
      // All that it did so far was checked.
    }
  }
  return std::nullopt;
}

}  // namespace portune::testing
