// Walks a stencil's tree for a run of pixels at once. Where they part ways, masks say which follow.
#pragma once

#include <cstdint>
#include <vector>

#include "stencil/evaluation/variables.hpp"

namespace portune::stencil::host {

class Interpreter {
 public:
  /// A run's loops, taken together, are held not to end after this many trips.
  static constexpr std::int64_t most_trips = 4'000'000;

  /// No run may be longer than `width`.
  Interpreter(const Stencil& stencil, const Evaluation& evaluation, std::size_t width);

  /// Leaves the new pixels of each written image as its scalar in `variables()`.
  void execute(Pass& pass);
  [[nodiscard]] Variables& variables() { return m_variables; }

 private:
  /// Where the lanes that jump are gathered.
  struct Exits {
    Mask* broken = nullptr;
    Mask* continued = nullptr;
    Lanes* result = nullptr;
    /// How many lanes entered the function.
    std::size_t callers = 0;
  };
  /// Each expression has its own, since no function is recursive.
  struct Slots {
    Lanes result;
    /// The stages of a compound assignment.
    Lanes old;
    Lanes widened;
    Lanes combined;
  };
  struct RunningLoop {
    Place place;
    std::int64_t trips = 0;
  };

  // Each removes from `active` the lanes that jump.
  void run(const Block& block, Mask& active, const Exits& exits);
  void run(const Declare& declare, const Mask& active);
  void run(const If& branch, Mask& active, const Exits& exits);
  void run(const Loop& loop, Place place, Mask& active, const Exits& exits);
  void run(const Switch& choice, Mask& active, const Exits& exits);
  void run(const Return& exit, Mask& active, const Exits& exits);
  /// Moves the lanes in which the loop's condition fails from `active` to `done`.
  void test(const Loop& loop, Mask& active, Mask& done);
  /// Faults, and gives up on the active lanes, when there have been too many.
  void count_trip(Mask& active);

  // `active` is never empty. The other lanes of a result hold anything.
  Lanes& value_of(const Expression& expression, const Mask& active);
  Lanes& pixel(const Expression& expression, const Mask& active);
  Lanes& binary(const Expression& expression, const Mask& active);
  Lanes& logical(const Expression& expression, const Mask& active);
  Lanes& conditional(const Expression& expression, const Mask& active);
  Lanes& assignment(const Expression& expression, const Mask& active);
  Lanes& builtin(const Expression& expression, const Mask& active);
  Lanes& call(const Expression& expression, const Mask& active);
  /// Removes from `lanes`, and returns, those in which `condition` holds.
  Mask where(const Expression& condition, Mask& lanes);

  [[nodiscard]] Site site_of(const Expression& expression, const Mask& active) const {
    return {*m_pass, active, expression.place};
  }

  const Stencil& m_stencil;
  Variables m_variables;
  std::vector<Slots> m_slots;
  Pass* m_pass = nullptr;
  std::vector<RunningLoop> m_loops;
  std::int64_t m_trips = 0;
};

}  // namespace portune::stencil::host
