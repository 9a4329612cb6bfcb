// The statements of one function in OpenCL C, under masks where lanes part ways.
#pragma once

#include <optional>
#include <string>

#include "stencil/codegen/listing.hpp"

namespace portune::stencil::codegen {

class StatementWriter {
 public:
  StatementWriter(Draft& draft, Listing& listing, FunctionId id)
      : m_draft(draft),
        m_listing(listing),
        m_result_type(draft.design.stencil.functions[id].result),
        m_function(draft.lanes.functions[id]) {}

  void write_body(const Block& body);
  void write(const Statement& statement);
  /// The head of a loop that has no mask and one statement to start it. The caller closes it.
  void open_plain_loop(const Loop& node);

 private:
  /// The three clauses of a `for`.
  struct LoopHead {
    std::string start;
    std::optional<Code> condition;
    std::optional<Code> step;

    [[nodiscard]] std::string condition_text() const {
      return condition ? condition->at(Precedence::conditional) : "";
    }
  };

  [[nodiscard]] bool diverges(const Statement* statement) const;
  [[nodiscard]] std::string declaration(const Declare& node);
  void write(const Block& block);
  void write(const Block& block, const Statement* statement);
  void write(const Declare& node, const Statement* statement);
  void write(const Evaluate& node, const Statement* statement);
  void write(const If& node, const Statement* statement, std::string_view keyword = "if");
  void write(const Switch& node, const Statement* statement);
  void write_masked(Listing::Mask mask, const Block& block);
  void write_masked_branch(const If& node);
  void write_masked_switch(const Switch& node);

  // In write_loops.cpp.
  [[nodiscard]] bool needs_trip_counter(const Loop& node) const;
  [[nodiscard]] std::string clause(const Statement& start);
  [[nodiscard]] LoopHead loop_head(const Loop& node, const std::string& start,
                                   const std::string& looping);
  void open_loop(const Loop& node, const LoopHead& head);
  void write_loop(const Loop& node, const Statement* statement, const std::string& start,
                  const std::string& looping);
  void write(const Loop& node, const Statement* statement);
  void write(const Break& node, const Statement* statement);
  void write(const Continue& node, const Statement* statement);
  void write(const Return& node, const Statement* statement);

  Draft& m_draft;
  Listing& m_listing;
  ExpressionWriter m_expressions{m_draft};
  std::optional<ElementType> m_result_type;
  const FunctionLanes& m_function;
  /// What the lanes that have left returned.
  Code m_result;
};

}  // namespace portune::stencil::codegen
