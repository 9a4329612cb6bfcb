// The part of StatementWriter that writes loops and jumps.

#include <fmt/core.h>

#include "stencil/codegen/statement_writer.hpp"

namespace portune::stencil::codegen {

/// Compilers often miss the trips of a loop that starts from a coordinate, and then cannot
/// unroll it.
bool StatementWriter::needs_trip_counter(const Loop& node) const {
  const std::optional<CountedLoop>& counted = m_draft.design.analysis.loops[node.id];
  return counted && !counted->start.factors.empty() &&
         m_draft.design.unrolling.loops.contains(node.id);
}

std::string StatementWriter::clause(const Statement& start) {
  const auto* declare = std::get_if<Declare>(&start.node);
  return declare != nullptr ? declaration(*declare)
                            : m_expressions.effect(std::get<Evaluate>(start.node).expression).text;
}

StatementWriter::LoopHead StatementWriter::loop_head(const Loop& node, const std::string& start,
                                                     const std::string& looping) {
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

void StatementWriter::open_loop(const Loop& node, const LoopHead& head) {
  const std::string condition = head.condition_text();
  if (const auto& loops = m_draft.design.unrolling.loops; loops.contains(node.id)) {
    m_listing.line("#pragma unroll " + loops.at(node.id).parameter);
  }
  if (!node.tests_first) {
    m_listing.open("do {");
  } else if (head.start.empty() && head.condition && !head.step) {
    m_listing.open(fmt::format("while ({}) {{", condition));
  } else {
    m_listing.open(
        fmt::format("for ({}; {}; {}) {{", head.start, condition, head.step.value_or(Code{}).text));
  }
}

void StatementWriter::open_plain_loop(const Loop& node) {
  open_loop(node, loop_head(node, clause(node.start.statements.front()), ""));
}

void StatementWriter::write_loop(const Loop& node, const Statement* statement,
                                 const std::string& start, const std::string& looping) {
  m_listing.within({Region::loop, looping}, [&] {
    const LoopHead head = loop_head(node, start, looping);
    open_loop(node, head);
    const bool skips = m_draft.lanes.skipping.contains(statement);
    const Code lanes =
        m_draft.mask.empty() ? m_expressions.splat({"-1"}, ElementType::int32) : Code{m_draft.mask};
    m_listing.within({Region::turn, skips ? m_listing.declare_mask("in_turn", lanes) : ""},
                     [&] { write(node.body); });
    m_listing.close(node.tests_first ? "}" : fmt::format("}} while ({});", head.condition_text()));
  });
}

void StatementWriter::write(const Loop& node, const Statement* statement) {
  const std::vector<Statement>& start = node.start.statements;
  if (!diverges(statement) && m_draft.mask.empty() && start.size() <= 1 &&
      !needs_trip_counter(node)) {
    m_draft.names.open_scope();
    write_loop(node, statement, start.empty() ? "" : clause(start.front()), "");
    m_draft.names.close_scope();
    return;
  }
  m_listing.open("{");
  write(node.start);
  const Code lanes = m_listing.at_work({"IN_GRID(item)"});
  if (diverges(statement)) {
    write_loop(node, statement, "", m_listing.declare_mask("looping", lanes));
  } else if (m_draft.mask.empty()) {
    write_loop(node, statement, "", "");
  } else {
    // If no pixel enters it, it need not end.
    m_listing.open(fmt::format("if (any({})) {{", lanes.text));
    write_loop(node, statement, "", "");
    m_listing.close();
  }
  m_listing.close();
}

void StatementWriter::write(const Break& /*node*/, const Statement* statement) {
  diverges(statement) ? m_listing.leave(Region::loop, Region::choice, "break")
                      : m_listing.line("break;");
}

void StatementWriter::write(const Continue& /*node*/, const Statement* statement) {
  diverges(statement) ? m_listing.leave(Region::turn, Region::turn, "continue")
                      : m_listing.line("continue;");
}

void StatementWriter::write(const Return& node, const Statement* statement) {
  Code value;
  if (node.value) {
    value = m_expressions.value(*node.value, m_function.result == Spread::mixed);
    if (m_function.returns_early) {
      value = m_expressions.blend({m_draft.mask}, value, m_result, *m_result_type);
    }
  }
  if (!diverges(statement)) {
    m_listing.line(node.value ? fmt::format("return {};", value.text) : "return;");
    return;
  }
  if (node.value) {
    m_listing.line(assigned(m_result, Operator::none, value).text + ";");
  }
  m_listing.leave(Region::function, Region::function, "return");
}

}  // namespace portune::stencil::codegen
