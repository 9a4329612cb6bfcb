#include "stencil/codegen/jamming.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "stencil/codegen/statement_writer.hpp"

namespace portune::stencil::codegen {
namespace {

/// Whether it is a loop that takes the same turns for all pixels, and has a counter of its own.
bool is_shared_by_rows(const Design& design, const Statement& statement) {
  const auto* loop = std::get_if<Loop>(&statement.node);
  if (loop == nullptr || loop->start.statements.size() != 1 ||
      design.lanes->divergent.contains(&statement)) {
    return false;
  }
  const std::optional<CountedLoop>& counted = design.analysis.loops[loop->id];
  const auto* start = std::get_if<Declare>(&loop->start.statements.front().node);
  return counted && !counted->jumps && counted->start.factors.empty() && start != nullptr &&
         start->variable == counted->counter;
}

/// Shared loops are written once, and every other statement for each row.
class Jammer {
 public:
  Jammer(Draft& draft, Listing& listing)
      : m_draft(draft),
        m_listing(listing),
        m_statements(draft, listing, draft.design.stencil.functions.size() - 1) {}

  void write(const Block& block) {
    for (const Statement& statement : block.statements) {
      if (const auto* declare = std::get_if<Declare>(&statement.node)) {
        write(*declare);
      } else if (const auto* evaluate = std::get_if<Evaluate>(&statement.node)) {
        m_listing.line(
            fmt::format("EACH_ROW {};", m_expressions.effect(evaluate->expression).text));
      } else if (is_shared_by_rows(m_draft.design, statement)) {
        const Loop& loop = std::get<Loop>(statement.node);
        m_draft.names.open_scope();
        m_statements.open_plain_loop(loop);
        write(loop.body);
        m_listing.close();
        m_draft.names.close_scope();
      } else {
        m_listing.open("EACH_ROW {");
        m_statements.write(statement);
        m_listing.close();
      }
    }
  }

 private:
  /// The variable gets an element for each row.
  void write(const Declare& node) {
    const VariableId id = node.variable;
    const std::optional<std::int64_t>& length = m_draft.design.stencil.variables[id].length;
    const bool is_array = m_draft.design.stencil.variables[id].shape == Shape::array;
    m_listing.line(fmt::format("{} {}[tile_size_y]{} = {{0}};", m_draft.type_of(id),
                               m_draft.claim(id), is_array ? fmt::format("[{}]", *length) : ""));
    m_draft.variable_names[id] += "[tile_row]";
    for (std::size_t i = 0; i < node.values.size(); ++i) {
      m_listing.line(fmt::format(
          "EACH_ROW {}{} = {};", m_draft.variable_names[id], is_array ? fmt::format("[{}]", i) : "",
          m_expressions.value(node.values[i], m_draft.is_vector(id)).listed()));
    }
  }

  Draft& m_draft;
  Listing& m_listing;
  StatementWriter m_statements;
  ExpressionWriter m_expressions{m_draft};
};

}  // namespace

bool can_jam(const Design& design) {
  const Block& body = design.stencil.entry().body;
  bool returns = false;
  for_each_statement(body, [&](const Statement& statement) {
    returns |= std::holds_alternative<Return>(statement.node);
  });
  return design.lanes && !returns &&
         std::ranges::any_of(body.statements, [&](const Statement& statement) {
           return is_shared_by_rows(design, statement);
         });
}

void write_jammed_body(Draft& draft, Listing& listing) {
  for (const StencilArgument& argument : draft.design.stencil.arguments) {
    if (std::string& name = draft.variable_names[argument.variable]; argument.written) {
      name = fmt::format("({} + tile_row)", name);
    }
  }
  listing.line("const int tile_row = 0;  // Speaks for all rows in the head of a loop");
  Jammer(draft, listing).write(draft.design.stencil.entry().body);
}

}  // namespace portune::stencil::codegen
