// Runs a stencil for all pixels at once, on what is known of each value. Conditions divide the
// pixels, and short loops are followed trip by trip; the others until nothing new is learned.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "stencil/analysis/analysis.hpp"
#include "stencil/analysis/forms.hpp"
#include "stencil/analysis/state.hpp"

namespace portune::stencil::abstract {

/// The cause to give for an index that is not within the array.
[[nodiscard]] std::string outside_array(const Variable& array, std::int64_t index,
                                        std::optional<std::int64_t> length);

class Interpreter {
 public:
  Interpreter(const Stencil& stencil, const Givens& givens);

  /// Gives the loops, each expression's facts but for `needs_clamp`, and of the arguments
  /// `always_written` and the lengths that were declared or given.
  Analysis run() &&;

 private:
  /// Holds the result of a call or of `?:` while the ways to it are joined.
  static constexpr VariableId result_slot = std::numeric_limits<VariableId>::max();

  /// The pixels for which a condition holds, and the others.
  struct Ways {
    State yes;
    State no;
  };

  // interpreter.cpp
  void execute(const Block& block);
  void execute(const Statement& statement);
  void declare(const Declare& declare);
  void choose(const If& branch);
  void choose(const Switch& choice);
  void jump_to(State& target);
  void leave_scope(const Block& block);
  void merge(State& into, State other);
  /// Refuses a stencil that takes too long to analyse.
  void spend(std::size_t work);
  [[nodiscard]] State copy_of_state();

  // interpret_loops.cpp
  void repeat(const Loop& loop, Place place);
  void iterate(const Loop& loop, const std::optional<CountedLoop>& counted, State& left);
  void run_body(const Loop& loop);
  std::optional<CountedLoop> count(const LoopForm& form);
  void note_loop(const Loop& loop, const std::optional<CountedLoop>& counted);
  void drop_facts_of_uncounted_loops();

  // interpret_expressions.cpp
  Value evaluate(const Expression& expression);
  Value compute(const Expression& expression);
  Value arithmetic(const Expression& expression, const Value& left, const Value& right);
  Value truth_of(const Expression& expression);
  Value conditional(const Expression& expression);
  Value assign(const Expression& expression);
  Value call(const Expression& expression);
  Value take_result(ElementType type);
  void note(const Expression& expression, const Value& value);
  [[nodiscard]] bool is_in_sight(const Affine& affine) const;

  // interpret_accesses.cpp
  [[nodiscard]] Value read(VariableId variable) const;
  /// Evaluates an element's index, and gives it clamped to the array.
  Interval locate_element(const Expression& element);
  Value read_element(VariableId array, Interval index);
  void write_element(VariableId array, Interval index, const Value& value);
  void locate_pixel(const Expression& pixel);
  [[nodiscard]] static Cells filled(const Variable& array, const Value& value);

  // interpret_conditions.cpp
  /// Takes the current state.
  Ways divide(const Expression& condition);
  Ways divide_logical(const Expression& condition);
  Ways divide_by_comparison(const Expression& left, Operator op, const Expression* right);
  /// Learns in `state` that the expression, which was just evaluated, is no more than `value`.
  void narrow(State& state, const Expression& expression, const Value& value);

  const Stencil& m_stencil;
  const Givens& m_givens;
  Forms m_forms;
  Analysis m_analysis;
  Coordinates m_grid;

  State m_state;
  /// The pixels that have jumped, and wait for their loop, switch or call to end.
  State m_broken;
  State m_continued;
  State m_returned;
  /// How often any pixels have taken a jump, and how often a Return.
  std::size_t m_jumps = 0;
  std::size_t m_returns = 0;
  /// By variable: itself, or for an array parameter the local array that it refers to.
  std::vector<VariableId> m_referents;
  /// Of the counted loops around this point, within its function.
  std::vector<VariableId> m_counters;
  /// By expression: what it gave last.
  std::vector<Value> m_latest;
  std::vector<bool> m_loop_seen;
  /// Of loops that were counted at one time and otherwise at another.
  std::set<VariableId> m_unsteady_counters;
  std::size_t m_work = 0;
  Place m_place;
};

}  // namespace portune::stencil::abstract
