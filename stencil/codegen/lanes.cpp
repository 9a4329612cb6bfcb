#include "stencil/codegen/lanes.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "stencil/language/arithmetic.hpp"

namespace portune::stencil::codegen {
namespace {

/// Walks the stencil until nothing changes. A spread only ever widens to `mixed`, and a mask is
/// only ever added, so that comes soon. A helper has one form, which suits all its calls.
class LaneFinder {
 public:
  LaneFinder(const Stencil& stencil, const Analysis& analysis, const std::vector<Usage>& usage)
      : m_stencil(stencil),
        m_analysis(analysis),
        m_usage(usage),
        m_lanes(stencil),
        m_variables(stencil.variables.size()),
        m_results(stencil.functions.size()) {
    m_lanes.is_vector = true;
    m_variables[0] = Spread::ramp;
    for (const StencilArgument& argument : stencil.arguments) {
      m_variables[argument.variable] = argument.written ? Spread::mixed : Spread::same;
    }
  }

  std::optional<Lanes> find() {
    for (std::size_t before = m_changes + 1; m_possible && before != m_changes;) {
      before = m_changes;
      m_walked.clear();
      walk_function(m_stencil.functions.size() - 1);
    }
    std::ranges::transform(m_variables, m_lanes.variables.begin(),
                           [](const auto& spread) { return spread.value_or(Spread::same); });
    for (FunctionId id = 0; id < m_results.size(); ++id) {
      m_lanes.functions[id].result = m_results[id].value_or(Spread::same);
    }
    return m_possible ? std::optional(std::move(m_lanes)) : std::nullopt;
  }

 private:
  struct OpenRegion {
    Region kind;
    const Statement* statement;
    bool has_mask;
  };

  /// Of the function that is being walked.
  struct Frame {
    FunctionId function = 0;
    std::vector<OpenRegion> regions;
    /// How many masks there were where each variable was declared.
    std::map<VariableId, std::ptrdiff_t> depths;
    /// Those that may still hold the zero that stands for a missing initialiser.
    std::set<VariableId> blank;
    /// Within an operand that only some lanes evaluate.
    bool lazy = false;
  };

  [[nodiscard]] std::ptrdiff_t depth() const {
    return std::ranges::count(m_frame.regions, true, &OpenRegion::has_mask);
  }

  [[nodiscard]] bool is_speculative() const {
    return depth() > 0 || m_frame.lazy || m_speculative.contains(m_frame.function);
  }

  void widen(std::optional<Spread>& known, Spread spread) {
    const Spread joined = !known || known == spread ? spread : Spread::mixed;
    m_changes += std::exchange(known, joined) != joined ? 1 : 0;
  }

  void raise(bool& fact) { m_changes += std::exchange(fact, true) ? 0 : 1; }

  template <class Key>
  void add(std::set<Key>& keys, Key key) {
    m_changes += keys.insert(key).second ? 1 : 0;
  }

  void walk_function(FunctionId id) {
    if (!m_walked.insert(id).second) {
      return;
    }
    const Function& function = m_stencil.functions[id];
    const FunctionLanes& lanes = m_lanes.functions[id];
    Frame caller = std::exchange(m_frame, {.function = id});
    m_frame.regions = {{Region::function, nullptr, lanes.takes_mask || lanes.returns_early}};
    for (const VariableId parameter : function.parameters) {
      m_frame.depths[parameter] =
          m_stencil.variables[parameter].shape == Shape::scalar ? depth() : 0;
    }
    walk(function.body);
    m_frame = std::move(caller);
  }

  void walk(const Block& block) {
    for (const Statement& statement : block.statements) {
      std::visit([&](const auto& node) { this->walk(node, &statement); }, statement.node);
    }
  }

  /// For what may not be executed, whose assignments are therefore not sure.
  void perhaps(const auto& action) {
    const std::set<VariableId> blank = m_frame.blank;
    action();
    m_frame.blank = blank;
  }

  void walk_region(OpenRegion region, const Block& block) {
    m_frame.regions.push_back(region);
    perhaps([&] { walk(block); });
    m_frame.regions.pop_back();
  }

  bool diverges(const Statement* statement, Spread condition) {
    if (condition != Spread::same) {
      add(m_lanes.divergent, statement);
    }
    return m_lanes.divergent.contains(statement);
  }

  void walk(const Block& block, const Statement* /*statement*/) { walk(block); }
  void walk(const Evaluate& node, const Statement* /*statement*/) { visit(node.expression); }

  void walk(const Declare& node, const Statement* /*statement*/) {
    m_frame.depths[node.variable] = depth();
    if (m_stencil.variables[node.variable].shape == Shape::array) {
      widen(m_variables[node.variable], Spread::same);
    } else if (node.values.empty()) {
      m_frame.blank.insert(node.variable);
    }
    for (const Expression& value : node.values) {
      widen(m_variables[node.variable], visit(value));
    }
  }

  void walk(const If& node, const Statement* statement) {
    const OpenRegion branch{Region::branch, statement, diverges(statement, visit(node.condition))};
    walk_region(branch, node.then);
    walk_region(branch, node.otherwise);
  }

  void walk(const Switch& node, const Statement* statement) {
    const OpenRegion choice{Region::choice, statement, diverges(statement, visit(node.value))};
    for (const Case& option : node.cases) {
      walk_region(choice, option.body);
    }
  }

  void walk(const Loop& node, const Statement* statement) {
    walk(node.start);
    m_frame.regions.push_back({Region::loop, statement, m_lanes.divergent.contains(statement)});
    // Lanes that have left never see the loop's own variables again.
    for (const Statement& start : node.start.statements) {
      if (const auto* declare = std::get_if<Declare>(&start.node)) {
        m_frame.depths[declare->variable] = depth();
      }
    }
    if (node.condition) {
      perhaps([&] { diverges(statement, visit(*node.condition)); });
    }
    walk_region({Region::turn, statement, m_lanes.skipping.contains(statement)}, node.body);
    if (node.step) {
      perhaps([&] { visit(*node.step); });
    }
    m_frame.regions.pop_back();
  }

  /// The innermost region of those kinds, unless all its lanes take the jump.
  const OpenRegion* masked_target(const Statement* jump, Region kind, Region other) {
    bool crosses_mask = false;
    auto region = m_frame.regions.rbegin();
    for (; region->kind != kind && region->kind != other; ++region) {
      crosses_mask |= region->has_mask;
    }
    // The other lanes of a switch may have cases to come.
    crosses_mask |= region->kind == Region::choice && region->has_mask;
    if (!crosses_mask) {
      return nullptr;
    }
    add(m_lanes.divergent, jump);
    return &*region;
  }

  void walk(const Break& /*node*/, const Statement* statement) {
    if (const OpenRegion* target = masked_target(statement, Region::loop, Region::choice)) {
      add(m_lanes.divergent, target->statement);
    }
  }

  void walk(const Continue& /*node*/, const Statement* statement) {
    if (const OpenRegion* target = masked_target(statement, Region::turn, Region::turn)) {
      add(m_lanes.skipping, target->statement);
    }
  }

  void walk(const Return& node, const Statement* statement) {
    if (node.value) {
      widen(m_results[m_frame.function], visit(*node.value));
    }
    if (masked_target(statement, Region::function, Region::function) != nullptr) {
      raise(m_lanes.functions[m_frame.function].returns_early);
      widen(m_results[m_frame.function], Spread::mixed);
      // This may be the only way out of them.
      for (const OpenRegion& region : m_frame.regions) {
        if (region.kind == Region::loop) {
          add(m_lanes.divergent, region.statement);
        }
      }
    }
  }

  Spread visit(const Expression& expression) {
    const Spread spread = spread_of(expression);
    m_lanes.expressions[expression.id].spread = spread;
    m_lanes.expressions[expression.id].speculative = is_speculative();
    return spread;
  }

  /// Of what treats all operands alike.
  Spread visit_operands(const Expression& expression) {
    bool all_same = true;
    for (const Expression& operand : expression.operands) {
      all_same &= visit(operand) == Spread::same;
    }
    return all_same ? Spread::same : Spread::mixed;
  }

  Spread visit_lazily(const Expression& operand, Spread condition) {
    const bool was_lazy = std::exchange(m_frame.lazy, m_frame.lazy || condition != Spread::same);
    perhaps([&] { visit(operand); });
    m_frame.lazy = was_lazy;
    return m_lanes.of(operand).spread;
  }

  Spread read(VariableId id) {
    if (m_frame.blank.contains(id) || !m_variables[id]) {
      widen(m_variables[id], Spread::same);
    }
    return *m_variables[id];
  }

  Spread spread_of(const Expression& expression) {
    using enum Expression::Kind;
    switch (expression.kind) {
      case variable:
        return read(*expression.variable);
      case element:
      case pixel:
        return spread_of_access(expression);
      case binary:
        return spread_of_binary(expression);
      case conditional: {
        const Spread condition = visit(expression.operands[0]);
        const Spread one = visit_lazily(expression.operands[1], condition);
        const Spread other = visit_lazily(expression.operands[2], condition);
        return condition == Spread::same && one == other ? one : Spread::mixed;
      }
      case assign:
        return spread_of_assignment(expression);
      case call:
        return spread_of_call(expression);
      default:
        return visit_operands(expression);
    }
  }

  Spread spread_of_access(const Expression& access) {
    if (visit_operands(access) == Spread::same) {
      return read(*access.variable);
    }
    const Storage storage = m_stencil.variables[*access.variable].storage;
    m_possible &= storage == Storage::argument || storage == Storage::constant;
    return Spread::mixed;
  }

  static Spread combined(Operator op, Spread left, Spread right) {
    using enum Spread;
    if (left == mixed || right == mixed) {
      return mixed;
    }
    if (left == right) {
      return left == same || op == Operator::subtract ? same : mixed;
    }
    return op == Operator::add || (op == Operator::subtract && left == ramp) ? ramp : mixed;
  }

  /// Whether no lane of a ramp has wrapped around while others have not.
  [[nodiscard]] bool is_moderate(const Expression& ramp) const {
    constexpr std::int64_t limit = 0x7FFF'FF00;
    const auto& range = m_analysis.of(ramp).range;
    return range && range->low > -limit && range->high < limit;
  }

  Spread spread_of_binary(const Expression& binary) {
    const Operator op = binary.op;
    const Spread left = visit(binary.operands[0]);
    if (op == Operator::logical_and || op == Operator::logical_or) {
      return combined(op, left, visit_lazily(binary.operands[1], left));
    }
    const Spread right = visit(binary.operands[1]);
    if (op == Operator::comma) {
      return right;
    }
    const bool compares_ramps = is_comparison(op) && left == Spread::ramp && right == left;
    return compares_ramps && is_moderate(binary.operands[0]) && is_moderate(binary.operands[1])
               ? Spread::same
               : combined(op, left, right);
  }

  Spread spread_of_assignment(const Expression& assignment) {
    const Expression& target = assignment.operands[0];
    const VariableId id = *target.variable;
    Spread value = visit(assignment.operands[1]);
    if (assignment.op != Operator::none) {
      value = combined(assignment.op, read(id), value);
      if (value == Spread::ramp && target.type != assignment.operands[1].type) {
        value = Spread::mixed;
      }
    }
    m_possible &= !m_frame.lazy;
    const bool masked = depth() > m_frame.depths[id];
    m_lanes.expressions[assignment.id].masked = masked;
    widen(m_variables[id], masked ? Spread::mixed : value);
    m_frame.blank.erase(id);
    return visit(target);
  }

  Spread spread_of_call(const Expression& call) {
    const Function& callee = m_stencil.functions[call.function];
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
      const VariableId parameter = callee.parameters[i];
      widen(m_variables[parameter], visit(call.operands[i]));
      if (m_stencil.variables[parameter].shape == Shape::array) {
        widen(m_variables[*call.operands[i].variable], *m_variables[parameter]);
      }
    }
    if (is_speculative()) {
      add(m_speculative, call.function);
      if (m_usage[call.function].has_loops || m_usage[call.function].has_effects) {
        m_possible &= !m_frame.lazy;
        raise(m_lanes.functions[call.function].takes_mask);
      }
    }
    walk_function(call.function);
    return m_results[call.function].value_or(Spread::same);
  }

  const Stencil& m_stencil;
  const Analysis& m_analysis;
  const std::vector<Usage>& m_usage;
  Lanes m_lanes;
  /// Nothing until a value has been seen.
  std::vector<std::optional<Spread>> m_variables;
  std::vector<std::optional<Spread>> m_results;
  std::set<FunctionId> m_speculative;
  /// In this pass.
  std::set<FunctionId> m_walked;
  Frame m_frame;
  std::size_t m_changes = 0;
  bool m_possible = true;
};

}  // namespace

std::optional<Lanes> spread_over_lanes(const Stencil& stencil, const Analysis& analysis,
                                       const std::vector<Usage>& usage) {
  return LaneFinder(stencil, analysis, usage).find();
}

}  // namespace portune::stencil::codegen
