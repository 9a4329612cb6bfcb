// Random expressions whose meaning C defines for any data.
#pragma once

#include <initializer_list>
#include <vector>

#include "core/support/dice.hpp"
#include "tests/stencil/random/syntax.hpp"

namespace portune::testing::model {

/// What one stencil may use. Each leaves much out, since a compiler's fast paths are for plain
/// ones.
struct Repertoire {
  std::size_t dimensions = 2;
  std::int64_t reach = 1;
  /// Of images, arrays and variables.
  std::vector<ElementType> types;
  /// Whether reals are small multiples of a quarter, so that most arithmetic on them is exact.
  bool dyadic = false;
  bool conditions = false;
  bool functions = false;
  bool coordinates = false;
  /// Indices that depend on the data.
  bool gathers = false;
  /// Reads that are not near the pixel.
  bool far_reads = false;
  bool branches = false;
  bool jumps = false;
  bool local_arrays = false;
  bool helpers = false;
};

/// What is in sight.
struct Scope {
  std::vector<Name> images;
  std::vector<Name> arrays;
  std::vector<Name> scalars;
  std::vector<Name> radii;
  /// Small integers, to be added to coordinates.
  std::vector<Term> offsets;
  /// What reads are relative to, on each axis.
  std::vector<Term> centre;
  std::vector<Helper> helpers;
  /// Those of `arrays` and `scalars` that may be assigned.
  std::vector<Name> own_arrays;
  std::vector<Name> own_scalars;
};

class TermMaker {
 public:
  TermMaker(Dice& dice, const Repertoire& repertoire) : m_dice(dice), m_repertoire(repertoire) {}

  [[nodiscard]] Term any(const Scope& scope, int depth);
  /// One that converts to `type` as C defines.
  [[nodiscard]] Term fitting(ElementType type, const Scope& scope, int depth);
  [[nodiscard]] Term condition(const Scope& scope, int depth);
  /// An integer in [0, bound).
  [[nodiscard]] Term below(std::int64_t bound, const Scope& scope);
  [[nodiscard]] Term constant(ElementType type);
  [[nodiscard]] Term read(const Scope& scope);
  /// An operator that suits operands of that common type, and a second operand for it.
  [[nodiscard]] std::pair<std::string, Term> operation(ElementType type, const Term& operand);

  [[nodiscard]] std::int64_t between(std::int64_t low, std::int64_t high) {
    return low +
           static_cast<std::int64_t>(m_dice.below(static_cast<std::uint64_t>(high - low + 1)));
  }
  template <class T>
  [[nodiscard]] T one_of(const std::vector<T>& items) {
    return items[m_dice.below(items.size())];
  }
  [[nodiscard]] std::string one_of(std::initializer_list<const char*> words) {
    return words.begin()[m_dice.below(words.size())];
  }

 private:
  [[nodiscard]] Term leaf(const Scope& scope);
  [[nodiscard]] Term index_along(std::size_t axis, const Scope& scope);
  [[nodiscard]] std::vector<Term> position(const Scope& scope);
  [[nodiscard]] Term function_of(const Term& operand, const Scope& scope);
  [[nodiscard]] Term helper_call(const Scope& scope);

  Dice& m_dice;
  const Repertoire& m_repertoire;
};

/// A real, brought into [low, high].
[[nodiscard]] Term limited(const Term& real, double low, double high);

}  // namespace portune::testing::model
