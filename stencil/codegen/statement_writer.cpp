#include "stencil/codegen/statement_writer.hpp"

#include <fmt/format.h>

namespace portune::stencil::codegen {

void StatementWriter::write_body(const Block& body) {
  if (m_function.returns_early && !m_function.takes_mask) {
    m_draft.mask =
        m_listing.declare_mask("active", m_expressions.splat({"-1"}, ElementType::int32));
  }
  if (m_function.returns_early && m_result_type) {
    m_result = {m_draft.names.claim("result")};
    m_listing.line(fmt::format("{} {} = 0;", m_draft.needs.vocabulary.type(*m_result_type, true),
                               m_result.text));
  }
  m_listing.within({Region::function, m_draft.mask}, [&] { write(body); });
  if (!m_result.text.empty()) {
    m_listing.line(fmt::format("return {};", m_result.text));
  }
}

bool StatementWriter::diverges(const Statement* statement) const {
  return m_draft.lanes.divergent.contains(statement);
}

void StatementWriter::write(const Statement& statement) {
  std::visit([&](const auto& node) { this->write(node, &statement); }, statement.node);
}

void StatementWriter::write(const Block& block) {
  for (const Statement& statement : block.statements) {
    write(statement);
  }
}

void StatementWriter::write(const Block& block, const Statement* /*statement*/) {
  m_listing.open("{");
  write(block);
  m_listing.close();
}

std::string StatementWriter::declaration(const Declare& node) {
  const Variable& variable = m_draft.design.stencil.variables[node.variable];
  const std::string head = m_draft.type_of(node.variable) + " " + m_draft.claim(node.variable);
  std::vector<std::string> values;
  values.reserve(node.values.size());
  for (const Expression& value : node.values) {
    values.push_back(m_expressions.value(value, m_draft.is_vector(node.variable)).listed());
  }
  if (values.empty()) {
    values.push_back(
        m_draft.is_vector(node.variable) ? m_expressions.splat({"0"}, variable.type).text : "0");
  }
  return variable.shape == Shape::array
             ? fmt::format("{}[{}] = {{{}}}", head, *variable.length, fmt::join(values, ", "))
             : fmt::format("{} = {}", head, values.front());
}

void StatementWriter::write(const Declare& node, const Statement* /*statement*/) {
  m_listing.line(declaration(node) + ";");
}

void StatementWriter::write(const Evaluate& node, const Statement* /*statement*/) {
  m_listing.line(m_expressions.effect(node.expression).text + ";");
}

void StatementWriter::write_masked(Listing::Mask mask, const Block& block) {
  m_listing.open(fmt::format("{{  // {}", mask.name));
  m_listing.within(std::move(mask), [&] { write(block); });
  m_listing.close();
}

void StatementWriter::write_masked_branch(const If& node) {
  const std::string then =
      m_listing.declare_mask("taken", m_listing.at_work(m_expressions.mask(node.condition)));
  if (node.otherwise.statements.empty()) {
    write_masked({Region::branch, then}, node.then);
    return;
  }
  const std::string otherwise = m_listing.declare_mask(
      "not_taken", m_listing.at_work(prefixed(Operator::complement, {then})));
  write_masked({Region::branch, then}, node.then);
  write_masked({Region::branch, otherwise}, node.otherwise);
}

void StatementWriter::write(const If& node, const Statement* statement, std::string_view keyword) {
  if (diverges(statement)) {
    write_masked_branch(node);
    return;
  }
  m_listing.open(fmt::format("{} ({}) {{", keyword,
                             m_expressions.truth(node.condition).at(Precedence::conditional)));
  write(node.then);
  const std::vector<Statement>& rest = node.otherwise.statements;
  const If* next = rest.size() == 1 ? std::get_if<If>(&rest.front().node) : nullptr;
  m_listing.close(rest.empty() ? "}" : "");
  if (next != nullptr && !diverges(&rest.front())) {
    write(*next, &rest.front(), "} else if");
  } else if (!rest.empty()) {
    m_listing.open("} else {");
    write(node.otherwise);
    m_listing.close();
  }
}

void StatementWriter::write(const Switch& node, const Statement* statement) {
  if (diverges(statement)) {
    write_masked_switch(node);
    return;
  }
  m_listing.open(fmt::format("switch ({}) {{", m_expressions.value(node.value).text));
  for (const Case& option : node.cases) {
    m_listing.open(
        option.label ? fmt::format("case {}: {{", literal_code(*option.label, node.value.type).text)
                     : "default: {");
    m_listing.within({Region::choice, ""}, [&] { write(option.body); });
    m_listing.close();
  }
  m_listing.close();
}

/// Lanes enter at their case, and stay until they break.
void StatementWriter::write_masked_switch(const Switch& node) {
  const ElementType type = node.value.type;
  m_listing.open("{  // switch");
  const Code selector{m_draft.names.claim_in_scope("selector")};
  m_listing.line(fmt::format("const {} {} = {};", m_draft.needs.vocabulary.type(type, true),
                             selector.text, m_expressions.value(node.value, true).listed()));
  const auto matches = [&](std::int64_t label) {
    return m_expressions.test_as_mask(infix(selector, Operator::equal, literal_code(label, type)),
                                      type);
  };
  Code any_case = m_expressions.splat({"0"}, ElementType::int32);
  for (const Case& option : node.cases) {
    any_case = option.label ? infix(any_case, Operator::bit_or, matches(*option.label)) : any_case;
  }
  const std::string entered = m_listing.declare_mask("entered", {"0"});
  for (const Case& option : node.cases) {
    const Code entering =
        option.label ? matches(*option.label) : prefixed(Operator::complement, any_case);
    m_listing.line(assigned({entered}, Operator::bit_or, m_listing.at_work(entering)).text + ";");
    write_masked({Region::choice, entered}, option.body);
  }
  m_listing.close();
}

}  // namespace portune::stencil::codegen
