// No call here has two arguments that roll dice, since compilers differ in which comes first.
#include "tests/stencil/random/term_maker.hpp"

namespace portune::testing::model {
namespace {

Term as_type(ElementType type, const Term& term) {
  return term.type == type ? term : cast(type, term);
}

Term positive(const Term& real) {
  return binary(builtin("fabs", {real}), "+", literal(real.type, 1));
}

Term low_bits(const Term& term, std::int64_t mask) { return binary(term, "&", integer(mask)); }

}  // namespace

Term limited(const Term& real, double low, double high) {
  return builtin("clamp", {real, literal(real.type, low), literal(real.type, high)});
}

Term TermMaker::constant(ElementType type) {
  if (is_real(type)) {
    return literal(type, static_cast<double>(between(-12, 12)) / (m_repertoire.dyadic ? 4 : 10));
  }
  const std::int64_t value = between(0, m_dice.chance(0.8) ? 9 : 100'000);
  return literal(promoted(type), static_cast<double>(value));
}

Term TermMaker::below(std::int64_t bound, const Scope& scope) {
  if (!scope.offsets.empty() && m_dice.chance(0.7)) {
    return binary(binary(one_of(scope.offsets), "+", integer(16)), "%", integer(bound));
  }
  if (m_repertoire.gathers && m_dice.chance(0.6)) {
    const Term data = as_type(ElementType::int32, fitting(ElementType::int32, scope, 0));
    return binary(low_bits(data, 127), "%", integer(bound));
  }
  return integer(between(0, bound - 1));
}

Term TermMaker::index_along(std::size_t axis, const Scope& scope) {
  const Term& centre = scope.centre[axis];
  if (m_repertoire.far_reads && m_dice.chance(0.1)) {
    return one_of(std::vector{integer(between(-1, 3)), binary(centre, "*", integer(2)),
                              binary(centre, "/", integer(2)), binary(integer(9), "-", centre),
                              scope.centre[(axis + 1) % scope.centre.size()]});
  }
  if (m_repertoire.gathers && m_dice.chance(0.08)) {
    return binary(centre, "-", below(3, {.images = scope.images, .centre = scope.centre}));
  }
  Term index = centre;
  if (!scope.offsets.empty() && m_dice.chance(0.7)) {
    // Mostly each axis has a loop of its own.
    const Term offset =
        m_dice.chance(0.7)
            ? scope.offsets.rbegin()[static_cast<std::ptrdiff_t>(axis % scope.offsets.size())]
            : one_of(scope.offsets);
    index = binary(centre, m_dice.chance(0.8) ? "+" : "-", offset);
  } else if (const std::int64_t offset = between(-m_repertoire.reach, m_repertoire.reach)) {
    index = binary(centre, offset < 0 ? "-" : "+", integer(std::abs(offset)));
  }
  return index;
}

std::vector<Term> TermMaker::position(const Scope& scope) {
  std::vector<Term> indices(scope.centre.size());
  for (std::size_t axis = 0; axis < indices.size(); ++axis) {
    indices[axis] = index_along(axis, scope);
  }
  return indices;
}

Term TermMaker::read(const Scope& scope) {
  const std::vector<Term> indices = position(scope);
  return pixel(one_of(scope.images), indices);
}

Term TermMaker::leaf(const Scope& scope) {
  if (!scope.scalars.empty() && m_dice.chance(0.25)) {
    return variable(one_of(scope.scalars)).term;
  }
  if (!scope.arrays.empty() && m_dice.chance(0.25)) {
    const Name array = one_of(scope.arrays);
    return element(array, below(array.length, scope)).term;
  }
  if (m_repertoire.coordinates && m_dice.chance(0.2)) {
    return one_of(scope.centre);
  }
  return m_dice.chance(0.2) ? constant(one_of(m_repertoire.types)) : read(scope);
}

std::pair<std::string, Term> TermMaker::operation(ElementType type, const Term& operand) {
  if (m_dice.chance(0.75) || (is_real(type) && m_repertoire.dyadic)) {
    return {one_of({"+", "+", "-", "*"}), operand};
  }
  if (is_real(type)) {
    return {"/", positive(as_type(type, operand))};
  }
  const std::string op = one_of({"&", "|", "^", "/", "%", "<<", ">>"});
  if (op == "&" || op == "|" || op == "^") {
    return {op, operand};
  }
  return {op, m_dice.chance(0.5) ? integer(between(1, 9))
                                 : binary(low_bits(operand, 7), "+", integer(1))};
}

Term TermMaker::function_of(const Term& operand, const Scope& scope) {
  if (!is_real(operand.type) || m_dice.chance(0.3)) {
    const Term other = leaf(scope);
    const ElementType type = common_type(operand.type, other.type);
    return builtin(one_of({"min", "max"}), {as_type(type, operand), as_type(type, other)});
  }
  if (m_repertoire.dyadic || m_dice.chance(0.3)) {
    return builtin(one_of({"fabs", "floor", "ceil", "round"}), {operand});
  }
  return m_dice.chance(0.5) ? builtin(one_of({"sqrt", "log"}), {positive(operand)})
                            : builtin(one_of({"exp", "sin", "tanh"}), {limited(operand, -4, 4)});
}

Term TermMaker::helper_call(const Scope& scope) {
  const Helper helper = one_of(scope.helpers);
  std::vector<Term> operands = position(scope);
  operands.push_back(fitting(helper.parameters.back().type, scope, 1));
  return helper.call(operands);
}

Term TermMaker::condition(const Scope& scope, int depth) {
  if (depth > 0 && m_dice.chance(0.3)) {
    const Term left = condition(scope, depth - 1);
    const Term right = condition(scope, depth - 1);
    return m_dice.chance(0.2) ? unary('!', left) : binary(left, one_of({"&&", "||"}), right);
  }
  const Term left = any(scope, depth);
  if (!is_real(left.type) && m_dice.chance(0.3)) {
    return low_bits(left, between(1, 3));
  }
  const Term right = leaf(scope);
  return binary(left, one_of({"<", "<=", ">", ">=", "<", ">", "==", "!="}), right);
}

Term TermMaker::any(const Scope& scope, int depth) {
  if (depth <= 0) {
    return leaf(scope);
  }
  if (!scope.helpers.empty() && m_dice.chance(0.2)) {
    return helper_call(scope);
  }
  if (m_dice.chance(0.1)) {
    const ElementType type = one_of(m_repertoire.types);
    return cast(type, fitting(type, scope, depth - 1));
  }
  const Term first = any(scope, depth - 1);
  if (m_repertoire.functions && m_dice.chance(0.25)) {
    return function_of(first, scope);
  }
  if (m_dice.chance(0.08)) {
    return unary(is_real(first.type) || m_dice.chance(0.5) ? '-' : '~', first);
  }
  const Term second = any(scope, static_cast<int>(between(0, depth - 1)));
  if (m_repertoire.conditions && m_dice.chance(0.25)) {
    const Term test = condition(scope, depth - 1);
    return m_dice.chance(0.7) ? choice(test, first, second) : binary(first, "+", test);
  }
  const auto [op, operand] = operation(common_type(first.type, second.type), second);
  return binary(first, op, operand);
}

Term TermMaker::fitting(ElementType type, const Scope& scope, int depth) {
  Term term = any(scope, depth);
  if (is_real(type) || !is_real(term.type)) {
    return term;
  }
  const bool is_signed = converted({ElementType::int32, -1}, type).value < 0;
  return limited(term, is_signed ? -100 : 0, 120);
}

}  // namespace portune::testing::model
