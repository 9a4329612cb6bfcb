#include "stencil/codegen/function_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace portune::stencil::codegen {
namespace {

class FunctionWriter {
 public:
  FunctionWriter(const Design& design, const Lanes& lanes, Needs& needs, FunctionId id)
      : m_draft{design, lanes, needs, design.names, design.variable_names},
        m_id(id),
        m_function(design.stencil.functions[id]),
        m_lanes(lanes.functions[id]) {}

  std::string write() {
    m_draft.names.open_scope();
    const std::string head = signature();
    if (m_lanes.returns_early && !m_lanes.takes_mask) {
      m_draft.mask = declare_mask("active", m_expressions.splat({"-1"}, ElementType::int32));
    }
    m_masks.push_back({Mask::Of::function, m_draft.mask});
    if (m_lanes.returns_early && m_function.result) {
      m_result = {m_draft.names.claim("result")};
      line(fmt::format("{} {} = 0;", result_type(), m_result.text));
    }
    write(m_function.body);
    if (!m_result.text.empty()) {
      line(fmt::format("return {};", m_result.text));
    }
    std::string top;
    for (const VariableId axis : m_draft.coordinates) {
      top += fmt::format("  const int id{0} = item.{0} + item.d{0};\n", "xyz"[axis]);
    }
    for (const std::string& temporary : m_draft.temporaries) {
      top += fmt::format("  {};\n", temporary);
    }
    return fmt::format("\n{} {{\n{}{}}}\n", head, top, m_text);
  }

 private:
  /// A region that a jump may leave. Its name is empty if it has no mask of its own.
  struct Mask {
    enum class Of : std::uint8_t { function, branch, choice, loop, turn };

    Of region;
    std::string name;
  };

  [[nodiscard]] bool is_vector(VariableId id) const {
    return m_draft.lanes.variables[id] == Spread::mixed;
  }

  [[nodiscard]] bool diverges(const Statement* statement) const {
    return m_draft.lanes.divergent.contains(statement);
  }

  std::string type_of(VariableId id) {
    return m_draft.needs.vocabulary.type(m_draft.design.stencil.variables[id].type, is_vector(id));
  }

  std::string result_type() {
    return m_function.result
               ? m_draft.needs.vocabulary.type(*m_function.result, m_lanes.result == Spread::mixed)
               : "void";
  }

  std::string claim(VariableId id) {
    return m_draft.variable_names[id] =
               m_draft.names.claim_in_scope(m_draft.design.stencil.variables[id].name);
  }

  std::string argument_type(VariableId id) {
    const Design& design = m_draft.design;
    if (design.stencil.variables[id].shape == Shape::scalar) {
      return type_of(id);
    }
    return design.stencil.arguments[argument_index(id)].written
               ? type_of(id) + "*"
               : design.arguments[argument_index(id)].names.at("memory");
  }

  std::string signature() {
    const Design& design = m_draft.design;
    std::vector<std::string> list;
    if (design.usage[m_id].needs_place) {
      list.emplace_back("Item item");
    }
    for (const VariableId id : design.usage[m_id].arguments) {
      if (design.is_passed(id)) {
        list.push_back(argument_type(id) + " " + design.variable_names[id]);
      }
    }
    if (m_lanes.takes_mask) {
      m_draft.mask = m_draft.names.claim("active");
      list.push_back("intv " + m_draft.mask);
    }
    for (const VariableId id : m_function.parameters) {
      const bool is_array = design.stencil.variables[id].shape == Shape::array;
      list.push_back(type_of(id) + (is_array ? "* " : " ") + claim(id));
    }
    return fmt::format("INLINE {} {}({}{})", result_type(), design.function_names[m_id],
                       fmt::join(list, ", "), list.empty() ? "void" : "");
  }

  void line(std::string_view text) { m_text += fmt::format("{:{}}{}\n", "", 2 * m_depth, text); }

  void open(std::string_view head) {
    line(head);
    ++m_depth;
    m_draft.names.open_scope();
  }

  void close(std::string_view tail = "}") {
    m_draft.names.close_scope();
    --m_depth;
    if (!tail.empty()) {
      line(tail);
    }
  }

  /// Writes `action` within a region.
  void within(Mask mask, const auto& action) {
    const std::string outer = m_draft.mask;
    m_draft.mask = mask.name.empty() ? outer : mask.name;
    m_masks.push_back(std::move(mask));
    action();
    m_masks.pop_back();
    m_draft.mask = outer;
  }

  /// Those of `lanes` that are at work.
  [[nodiscard]] Code at_work(const Code& lanes) const {
    return m_draft.mask.empty() ? lanes : infix({m_draft.mask}, Operator::bit_and, lanes);
  }

  std::string declare_mask(std::string_view wanted, const Code& lanes) {
    std::string name = m_draft.names.claim_in_scope(wanted);
    line(fmt::format("intv {} = {};", name, lanes.listed()));
    return name;
  }

  void write(const Block& block) {
    for (const Statement& statement : block.statements) {
      std::visit([&](const auto& node) { this->write(node, &statement); }, statement.node);
    }
  }

  void write(const Block& block, const Statement* /*statement*/) {
    open("{");
    write(block);
    close();
  }

  std::string declaration(const Declare& node) {
    const Variable& variable = m_draft.design.stencil.variables[node.variable];
    const std::string head = type_of(node.variable) + " " + claim(node.variable);
    std::vector<std::string> values;
    for (const Expression& value : node.values) {
      values.push_back(m_expressions.value(value, is_vector(node.variable)).listed());
    }
    if (values.empty()) {
      values.push_back(is_vector(node.variable) ? m_expressions.splat({"0"}, variable.type).text
                                                : "0");
    }
    return variable.shape == Shape::array
               ? fmt::format("{}[{}] = {{{}}}", head, *variable.length, fmt::join(values, ", "))
               : fmt::format("{} = {}", head, values.front());
  }

  void write(const Declare& node, const Statement* /*statement*/) { line(declaration(node) + ";"); }

  void write(const Evaluate& node, const Statement* /*statement*/) {
    line(m_expressions.effect(node.expression).text + ";");
  }

  void write_masked(Mask mask, const Block& block) {
    open(fmt::format("{{  // {}", mask.name));
    within(std::move(mask), [&] { write(block); });
    close();
  }

  void write_masked_branch(const If& node) {
    const std::string then = declare_mask("taken", at_work(m_expressions.mask(node.condition)));
    if (node.otherwise.statements.empty()) {
      write_masked({Mask::Of::branch, then}, node.then);
      return;
    }
    const std::string otherwise =
        declare_mask("not_taken", at_work(prefixed(Operator::complement, {then})));
    write_masked({Mask::Of::branch, then}, node.then);
    write_masked({Mask::Of::branch, otherwise}, node.otherwise);
  }

  void write(const If& node, const Statement* statement, std::string_view keyword = "if") {
    if (diverges(statement)) {
      write_masked_branch(node);
      return;
    }
    open(fmt::format("{} ({}) {{", keyword,
                     m_expressions.truth(node.condition).at(Precedence::conditional)));
    write(node.then);
    const std::vector<Statement>& rest = node.otherwise.statements;
    const If* next = rest.size() == 1 ? std::get_if<If>(&rest.front().node) : nullptr;
    close(rest.empty() ? "}" : "");
    if (next != nullptr && !diverges(&rest.front())) {
      write(*next, &rest.front(), "} else if");
    } else if (!rest.empty()) {
      open("} else {");
      write(node.otherwise);
      close();
    }
  }

  void write(const Switch& node, const Statement* statement) {
    if (diverges(statement)) {
      write_masked_switch(node);
      return;
    }
    open(fmt::format("switch ({}) {{", m_expressions.value(node.value).text));
    for (const Case& option : node.cases) {
      open(option.label
               ? fmt::format("case {}: {{", literal_code(*option.label, node.value.type).text)
               : "default: {");
      within({Mask::Of::choice, ""}, [&] { write(option.body); });
      close();
    }
    close();
  }

  /// Lanes enter at their case, and stay until they break.
  void write_masked_switch(const Switch& node) {
    const ElementType type = node.value.type;
    open("{  // switch");
    const Code selector{m_draft.names.claim_in_scope("selector")};
    line(fmt::format("const {} {} = {};", m_draft.needs.vocabulary.type(type, true), selector.text,
                     m_expressions.value(node.value, true).listed()));
    const auto matches = [&](std::int64_t label) {
      return m_expressions.test_as_mask(infix(selector, Operator::equal, literal_code(label, type)),
                                        type);
    };
    Code any_case = m_expressions.splat({"0"}, ElementType::int32);
    for (const Case& option : node.cases) {
      any_case =
          option.label ? infix(any_case, Operator::bit_or, matches(*option.label)) : any_case;
    }
    const std::string entered = declare_mask("entered", {"0"});
    for (const Case& option : node.cases) {
      const Code entering =
          option.label ? matches(*option.label) : prefixed(Operator::complement, any_case);
      line(assigned({entered}, Operator::bit_or, at_work(entering)).text + ";");
      write_masked({Mask::Of::choice, entered}, option.body);
    }
    close();
  }

  /// The three clauses of a `for`.
  struct LoopHead {
    std::string start;
    std::optional<Code> condition;
    std::optional<Code> step;
  };

  /// Compilers often miss the trips of a loop that starts from a coordinate, and then cannot
  /// unroll it.
  [[nodiscard]] bool needs_trip_counter(const Loop& node) const {
    const std::optional<CountedLoop>& counted = m_draft.design.analysis.loops[node.id];
    return counted && !counted->start.factors.empty() &&
           m_draft.design.unrolling.loops.contains(node.id);
  }

  void write(const Loop& node, const Statement* statement) {
    const std::vector<Statement>& start = node.start.statements;
    if (!diverges(statement) && m_draft.mask.empty() && start.size() <= 1 &&
        !needs_trip_counter(node)) {
      m_draft.names.open_scope();
      write_loop(node, statement, start.empty() ? "" : clause(start.front()), "");
      m_draft.names.close_scope();
      return;
    }
    open("{");
    write(node.start);
    const Code lanes = at_work({"IN_GRID(item)"});
    if (diverges(statement)) {
      write_loop(node, statement, "", declare_mask("looping", lanes));
    } else if (m_draft.mask.empty()) {
      write_loop(node, statement, "", "");
    } else {
      // If no pixel enters it, it need not end.
      open(fmt::format("if (any({})) {{", lanes.text));
      write_loop(node, statement, "", "");
      close();
    }
    close();
  }

  std::string clause(const Statement& start) {
    const auto* declare = std::get_if<Declare>(&start.node);
    return declare != nullptr
               ? declaration(*declare)
               : m_expressions.effect(std::get<Evaluate>(start.node).expression).text;
  }

  LoopHead loop_head(const Loop& node, const std::string& start, const std::string& looping) {
    const std::optional<CountedLoop>& counted = m_draft.design.analysis.loops[node.id];
    LoopHead head{start};
    if (node.step) {
      head.step = m_expressions.effect(*node.step, counted.has_value());
    }
    if (needs_trip_counter(node)) {
      const Code trip{m_draft.names.claim_in_scope("trip")};
      head = {fmt::format("int {} = 0", trip.text),
              infix(trip, Operator::less, {std::to_string(counted->trips)}),
              infix({trip.text + "++"}, Operator::comma, *head.step)};
    } else if (node.condition && m_draft.lanes.of(*node.condition).spread != Spread::same) {
      const Code going_on = m_expressions.mask(*node.condition);
      head.condition = called("any", {assigned({looping}, Operator::bit_and, going_on)});
      return head;
    } else if (node.condition) {
      head.condition = m_expressions.truth(*node.condition);
    }
    if (!looping.empty()) {
      const Code any_left = called("any", {{looping}});
      head.condition =
          head.condition ? infix(*head.condition, Operator::logical_and, any_left) : any_left;
    }
    return head;
  }

  void write_loop(const Loop& node, const Statement* statement, const std::string& start,
                  const std::string& looping) {
    within({Mask::Of::loop, looping}, [&] {
      const LoopHead head = loop_head(node, start, looping);
      const std::string condition = head.condition.value_or(Code{}).at(Precedence::conditional);
      if (const auto& loops = m_draft.design.unrolling.loops; loops.contains(node.id)) {
        line("#pragma unroll " + loops.at(node.id).parameter);
      }
      if (!node.tests_first) {
        open("do {");
      } else if (head.start.empty() && head.condition && !head.step) {
        open(fmt::format("while ({}) {{", condition));
      } else {
        open(fmt::format("for ({}; {}; {}) {{", head.start, condition,
                         head.step.value_or(Code{}).text));
      }
      const bool skips = m_draft.lanes.skipping.contains(statement);
      const Code lanes = m_draft.mask.empty() ? m_expressions.splat({"-1"}, ElementType::int32)
                                              : Code{m_draft.mask};
      within({Mask::Of::turn, skips ? declare_mask("in_turn", lanes) : ""},
             [&] { write(node.body); });
      close(node.tests_first ? "}" : fmt::format("}} while ({});", condition));
    });
  }

  /// Takes the lanes at work out of every mask up to that of the innermost such region.
  void leave(Mask::Of region, Mask::Of other, std::string_view jump) {
    for (auto mask = m_masks.rbegin();; ++mask) {
      if (!mask->name.empty() && mask->name != m_draft.mask) {
        line(fmt::format("{} &= ~{};", mask->name, m_draft.mask));
      }
      if (mask->region == region || mask->region == other) {
        break;
      }
    }
    line(fmt::format("{} = 0;  // {}", m_draft.mask, jump));
  }

  void write(const Break& /*node*/, const Statement* statement) {
    diverges(statement) ? leave(Mask::Of::loop, Mask::Of::choice, "break") : line("break;");
  }

  void write(const Continue& /*node*/, const Statement* statement) {
    diverges(statement) ? leave(Mask::Of::turn, Mask::Of::turn, "continue") : line("continue;");
  }

  void write(const Return& node, const Statement* statement) {
    Code value;
    if (node.value) {
      value = m_expressions.value(*node.value, m_lanes.result == Spread::mixed);
      if (m_lanes.returns_early) {
        value = m_expressions.blend({m_draft.mask}, value, m_result, *m_function.result);
      }
    }
    if (!diverges(statement)) {
      line(node.value ? fmt::format("return {};", value.text) : "return;");
      return;
    }
    if (node.value) {
      line(assigned(m_result, Operator::none, value).text + ";");
    }
    leave(Mask::Of::function, Mask::Of::function, "return");
  }

  Draft m_draft;
  ExpressionWriter m_expressions{m_draft};
  FunctionId m_id;
  const Function& m_function;
  const FunctionLanes& m_lanes;
  std::vector<Mask> m_masks;
  /// What the lanes that have left returned.
  Code m_result;
  std::string m_text;
  int m_depth = 1;
};

}  // namespace

std::string write_functions(const Design& design, const Lanes& lanes, Needs& needs) {
  std::string text;
  for (FunctionId id = 0; id < design.stencil.functions.size(); ++id) {
    text += FunctionWriter(design, lanes, needs, id).write();
  }
  return text;
}

}  // namespace portune::stencil::codegen
