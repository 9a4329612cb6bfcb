// What the shape of the tree tells without any values: side effects, and the loops that count.
#pragma once

#include <optional>
#include <vector>

#include "stencil/language/stencil.hpp"

namespace portune::stencil::abstract {

/// `for (counter = start; counter test bound; counter += amount)`, where nothing else in the loop
/// changes the counter, the bound or the amount.
struct LoopForm {
  VariableId counter = 0;
  Operator test = Operator::less;
  const Expression* bound = nullptr;
  const Expression* amount = nullptr;
  /// Whether the amount is subtracted.
  bool descends = false;
  /// As CountedLoop::jumps.
  bool jumps = false;
};

class Forms {
 public:
  explicit Forms(const Stencil& stencil);

  /// Whether evaluating it changes nothing that its surroundings could see.
  [[nodiscard]] bool is_pure(const Expression& expression) const { return m_pure[expression.id]; }
  [[nodiscard]] const std::optional<LoopForm>& of(const Loop& loop) const {
    return m_loops[loop.id];
  }

 private:
  /// Returns false if the node itself has an effect that outlasts its function.
  bool mark_pure(const Expression& expression);
  [[nodiscard]] std::optional<LoopForm> recognise(const Loop& loop) const;
  [[nodiscard]] std::optional<VariableId> started_counter(const Block& start) const;

  const Stencil& m_stencil;
  std::vector<bool> m_pure;
  std::vector<bool> m_pure_functions;
  std::vector<std::optional<LoopForm>> m_loops;
};

}  // namespace portune::stencil::abstract
