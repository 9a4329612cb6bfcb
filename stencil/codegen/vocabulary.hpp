// The types and small functions that a kernel turns out to need, to be defined ahead of it.
#pragma once

#include <set>
#include <string>

#include "stencil/language/tree.hpp"

namespace portune::stencil::codegen {

class Vocabulary {
 public:
  /// As "float", or as "floatv" with a lane for each of `vector_width` pixels.
  [[nodiscard]] std::string type(ElementType element, bool is_vector);
  /// The function that converts any vector to that type.
  [[nodiscard]] std::string conversion(ElementType element);
  /// An integer `/` or `%` that cannot trap.
  [[nodiscard]] std::string division(Operator op, ElementType element, bool is_vector);
  /// A function of one operand that squares it.
  [[nodiscard]] std::string square(ElementType element, bool is_vector);
  /// A function of two vectors that calls the scalar built-in for each lane.
  [[nodiscard]] std::string lanewise(Builtin builtin, ElementType element);
  /// Such as `floatv` and `float_unaligned`.
  void add_vector(ElementType element);
  /// Such as `shifted_float`, which takes a vector out of two adjacent ones.
  void add_shifter(ElementType element);

  [[nodiscard]] std::string definitions() const;

 private:
  std::set<ElementType> m_vectors{ElementType::int32};
  std::set<ElementType> m_conversions;
  std::set<ElementType> m_shifters;
  std::set<std::string> m_helpers;
};

}  // namespace portune::stencil::codegen
