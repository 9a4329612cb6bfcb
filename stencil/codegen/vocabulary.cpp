#include "stencil/codegen/vocabulary.hpp"

#include "stencil/codegen/text.hpp"

namespace portune::stencil::codegen {
namespace {

constexpr std::string_view shifter_pattern = R"(
// The vector that starts `by` lanes into `low` and runs on into `high`.
INLINE ${T}v shifted_${T}(${T}v low, ${T}v high, int by) {
  ${T}v shifted;
  FOR_LANES(i) {
    const int at = (by + i) % vector_width;
    LANE(${T}, shifted, i) = by + i < vector_width ? LANE(${T}, low, at) : LANE(${T}, high, at);
  }
  return shifted;
}
)";

constexpr std::string_view division_pattern = R"(
INLINE ${T} ${name}(${T} a, ${T} b) {
  return a ${op} (b == 0${least? || (b == -1 && a == ${least})} ? (${T})(1) : b);
}
)";

constexpr std::string_view square_pattern = R"(
INLINE ${T} square_${T}(${T} a) { return a * a; }
)";

constexpr std::string_view lanewise_pattern = R"(
INLINE ${T}v lanewise_${T}_${function}(${T}v a, ${T}v b) {
  FOR_LANES(i) LANE(${T}, a, i) = ${function}(LANE(${T}, a, i), LANE(${T}, b, i));
  return a;
}
)";

std::string for_types(const std::set<ElementType>& types, std::string_view pattern) {
  std::string text;
  for (const ElementType type : types) {
    text += fill(pattern, {{"T", std::string(spelling(type))}});
  }
  return text;
}

}  // namespace

std::string Vocabulary::type(ElementType element, bool is_vector) {
  if (is_vector) {
    m_vectors.insert(element);
  }
  return std::string(spelling(element)) + (is_vector ? "v" : "");
}

std::string Vocabulary::conversion(ElementType element) {
  m_conversions.insert(element);
  return "convert_" + type(element, true);
}

std::string Vocabulary::division(Operator op, ElementType element, bool is_vector) {
  const std::string operand = type(element, is_vector);
  std::string name = (op == Operator::divide ? "quotient_" : "remainder_") + operand;
  const char* least = element == ElementType::int32   ? "INT_MIN"
                      : element == ElementType::int64 ? "LONG_MIN"
                                                      : "";
  m_helpers.insert(
      fill(division_pattern,
           {{"T", operand}, {"name", name}, {"op", std::string(spelling(op))}, {"least", least}}));
  return name;
}

std::string Vocabulary::square(ElementType element, bool is_vector) {
  const std::string operand = type(element, is_vector);
  m_helpers.insert(fill(square_pattern, {{"T", operand}}));
  return "square_" + operand;
}

std::string Vocabulary::lanewise(Builtin builtin, ElementType element) {
  const Fields fields{{"T", type(element, false)}, {"function", std::string(info(builtin).name)}};
  add_vector(element);
  m_helpers.insert(fill(lanewise_pattern, fields));
  return fill("lanewise_${T}_${function}", fields);
}

void Vocabulary::add_vector(ElementType element) { m_vectors.insert(element); }

void Vocabulary::add_shifter(ElementType element) {
  add_vector(element);
  m_shifters.insert(element);
}

std::string Vocabulary::definitions() const {
  std::string text =
      for_types(m_vectors,
                "typedef VECTOR(${T}) ${T}v;\n"
                "typedef ${T}v ${T}_unaligned __attribute__((aligned(sizeof(${T}))));\n") +
      for_types(m_conversions, "#define convert_${T}v(value) CONVERT(${T}, value)\n") +
      for_types(m_shifters, shifter_pattern);
  for (const std::string& helper : m_helpers) {
    text += helper;
  }
  return text;
}

}  // namespace portune::stencil::codegen
