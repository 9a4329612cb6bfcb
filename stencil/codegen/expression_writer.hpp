// Expressions in OpenCL C, for one pixel or for a vector of them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "stencil/codegen/code.hpp"
#include "stencil/codegen/design.hpp"
#include "stencil/codegen/vocabulary.hpp"

namespace portune::stencil::codegen {

/// What the stencil's functions refer to, and so must be defined before them.
struct Needs {
  Vocabulary vocabulary;
  /// Constants, and scalar arguments that have become such.
  std::set<VariableId> constants;
  /// The arrays and images that lanes read at unrelated places.
  std::set<VariableId> gathered;
};

/// What writing one function has come to.
struct Draft {
  const Design& design;
  const Lanes& lanes;
  Needs& needs;
  Names names;
  std::vector<std::string> variable_names;
  /// The variable that is -1 in the lanes that are at work and 0 in the rest; empty if all are.
  std::string mask;
  /// Declarations for the top of the function.
  std::vector<std::string> temporaries;
  std::set<VariableId> coordinates;

  [[nodiscard]] bool is_vector(VariableId id) const { return lanes.variables[id] == Spread::mixed; }
  /// Of a variable, or of its elements.
  [[nodiscard]] std::string type_of(VariableId id) {
    return needs.vocabulary.type(design.stencil.variables[id].type, is_vector(id));
  }
  /// Names a local or a parameter, until its scope closes.
  [[nodiscard]] std::string claim(VariableId id) {
    return variable_names[id] = names.claim_in_scope(design.stencil.variables[id].name);
  }
};

class ExpressionWriter {
 public:
  explicit ExpressionWriter(Draft& draft) : m_draft(draft) {}

  /// A vector if it is mixed or if `as_vector`, and otherwise a scalar.
  [[nodiscard]] Code value(const Expression& expression, bool as_vector = false);
  /// Where the value is not used. `cannot_overflow` is for the step of a counted loop.
  [[nodiscard]] Code effect(const Expression& expression, bool cannot_overflow = false);
  /// A scalar condition, of what is the same in all lanes.
  [[nodiscard]] Code truth(const Expression& expression);
  /// An intv that is -1 where the expression is not zero, and 0 elsewhere.
  [[nodiscard]] Code mask(const Expression& expression);

  [[nodiscard]] Code splat(const Code& scalar, ElementType type);
  /// From what comparing vectors of that type gives.
  [[nodiscard]] Code test_as_mask(const Code& test, ElementType operands);
  /// Lane by lane.
  [[nodiscard]] Code blend(const Code& mask, const Code& then, const Code& otherwise,
                           ElementType type);

 private:
  /// How an operation on integers is kept from being undefined.
  enum class Guard : std::uint8_t { none, wrap, divisor };

  [[nodiscard]] Spread spread(const Expression& expression) const;
  [[nodiscard]] bool is_mixed(const Expression& expression) const;
  [[nodiscard]] Guard guard_for(const Expression& operation) const;

  [[nodiscard]] Code natural(const Expression& expression);
  [[nodiscard]] Code name(VariableId id);
  [[nodiscard]] Code temporary(std::string_view wanted, ElementType type, bool is_vector);
  [[nodiscard]] Code retyped(const Code& code, ElementType from, ElementType to, bool is_vector);
  [[nodiscard]] Code conversion(const Expression& expression);
  [[nodiscard]] Code operation(const Expression& expression);
  [[nodiscard]] Code operand(const Expression& part, const Expression& expression);
  [[nodiscard]] Code as_unsigned(const Expression& expression);
  [[nodiscard]] Code builtin(const Expression& expression);
  [[nodiscard]] Code call(const Expression& expression);

  // In write_accesses.cpp.
  [[nodiscard]] Code index(const Expression& element);
  [[nodiscard]] Code element(const Expression& expression);
  [[nodiscard]] Code coordinate(const Expression& pixel, std::size_t axis);
  [[nodiscard]] Code own_pixel(const Expression& pixel, std::vector<Code>& steps);
  [[nodiscard]] Code pixel(const Expression& expression);
  [[nodiscard]] Code assignment(const Expression& expression, bool is_used, bool cannot_overflow);
  [[nodiscard]] Code update(const Expression& expression, const Code& target, Guard guard);

  Draft& m_draft;
};

}  // namespace portune::stencil::codegen
