#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tests/stencil/random/syntax.hpp"

namespace portune::testing::model {
namespace {

constexpr int prefix_precedence = 11;
constexpr int primary_precedence = 12;

int precedence_of(const std::string& op) {
  static const std::map<std::string, int> table = {
      {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {"<=", 7}, {">", 7},  {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
  return table.at(op);
}

std::string bound(const Term& term, int precedence) {
  return term.precedence < precedence ? "(" + term.text + ")" : term.text;
}

std::string listed(const std::vector<Term>& terms) {
  std::string text;
  for (const Term& term : terms) {
    text += (text.empty() ? "" : ", ") + term.text;
  }
  return text;
}

Target target_of(std::string text, ElementType type, const std::function<Scalar&(Machine&)>& cell) {
  return {{std::move(text), primary_precedence, type, cell}, cell};
}

struct Meaning {
  long double (*function)(long double, long double, long double);
  bool exact = true;
};

const Meaning& meaning_of(const std::string& name) {
  using L = long double;
  // Through a double, since that is how near the host's reference is to the truth.
  static const std::map<std::string, Meaning> table = {
      {"min", {[](L a, L b, L) { return std::fmin(a, b); }}},
      {"max", {[](L a, L b, L) { return std::fmax(a, b); }}},
      {"clamp", {[](L a, L b, L c) { return std::fmin(std::fmax(a, b), c); }}},
      {"fabs", {[](L a, L, L) { return std::abs(a); }}},
      {"floor", {[](L a, L, L) { return std::floor(a); }}},
      {"ceil", {[](L a, L, L) { return std::ceil(a); }}},
      {"round", {[](L a, L, L) { return std::round(a); }}},
      {"sqrt", {[](L a, L, L) -> L { return std::sqrt(static_cast<double>(a)); }, false}},
      {"exp", {[](L a, L, L) -> L { return std::exp(static_cast<double>(a)); }, false}},
      {"log", {[](L a, L, L) -> L { return std::log(static_cast<double>(a)); }, false}},
      {"sin", {[](L a, L, L) -> L { return std::sin(static_cast<double>(a)); }, false}},
      {"tanh", {[](L a, L, L) -> L { return std::tanh(static_cast<double>(a)); }, false}},
  };
  return table.at(name);
}

}  // namespace

Term integer(std::int64_t value) { return literal(ElementType::int32, static_cast<double>(value)); }

Term literal(ElementType type, double value) {
  static const std::map<ElementType, std::string> suffixes = {
      {ElementType::int32, ""},    {ElementType::uint32, "u"},  {ElementType::int64, "L"},
      {ElementType::uint64, "UL"}, {ElementType::float32, "f"}, {ElementType::float64, ""}};
  const std::string digits =
      is_real(type) ? fmt::format("{:#}", value) : fmt::format("{:.0f}", value);
  const Scalar scalar = converted({ElementType::float64, value}, type);
  return {digits + suffixes.at(type), value < 0 ? prefix_precedence : primary_precedence, type,
          [scalar](Machine&) { return scalar; }};
}

Term coordinate(std::size_t axis) {
  return {std::string("id") + "xyz"[axis], primary_precedence, ElementType::int32,
          [axis](Machine& machine) {
            return Scalar{ElementType::int32, static_cast<long double>(machine.pixel[axis])};
          }};
}

Target variable(const Name& name) {
  return target_of(name.text, name.type, [address = name.address](Machine& machine) -> Scalar& {
    return machine.memory[address].front();
  });
}

Target element(const Name& array, const Term& index) {
  return target_of(array.text + "[" + index.text + "]", array.type,
                   [address = array.address, index = index.value](Machine& machine) -> Scalar& {
                     const auto position = static_cast<std::size_t>(index(machine).integer());
                     return machine.memory[address].at(position);
                   });
}

Target own_pixel(const Name& image, std::size_t dimensions) {
  return target_of(image.text + (dimensions == 3 ? "[idx][idy][idz]" : "[idx][idy]"), image.type,
                   [address = image.address](Machine& machine) -> Scalar& {
                     return machine.memory[address][machine.index_of(machine.pixel)];
                   });
}

Term pixel(const Name& image, const std::vector<Term>& indices) {
  std::string text = image.text;
  for (const Term& index : indices) {
    text += "[" + index.text + "]";
  }
  return {text, primary_precedence, image.type, [image, indices](Machine& machine) {
            Point at{};
            Point nearest{};
            for (std::size_t axis = 0; axis < indices.size(); ++axis) {
              at[axis] = indices[axis].value(machine).integer();
              nearest[axis] = std::clamp<std::int64_t>(at[axis], 0, machine.extent[axis] - 1);
            }
            if (machine.observe) {
              const auto [x, y, z] = machine.pixel;
              machine.observe(image, {at[0] - x, at[1] - y, at[2] - z});
            }
            return at == nearest || image.clamped
                       ? machine.memory[image.address][machine.index_of(nearest)]
                       : Scalar{image.type};
          }};
}

Term cast(ElementType type, const Term& operand) {
  return {"(" + name_of(type) + ")" + bound(operand, prefix_precedence), prefix_precedence, type,
          [type, value = operand.value](Machine& m) { return converted(value(m), type); }};
}

Term unary(char op, const Term& operand) {
  // Each means the same as one with two operands.
  Term term = op == '!'   ? binary(operand, "==", integer(0))
              : op == '~' ? binary(operand, "^", integer(-1))
                          : binary(operand, "*", integer(-1));
  term.text = op + bound(operand, primary_precedence);
  term.precedence = prefix_precedence;
  return term;
}

Term binary(const Term& left, const std::string& op, const Term& right) {
  const int precedence = precedence_of(op);
  const std::string text = bound(left, precedence) + " " + op + " " + bound(right, precedence + 1);
  if (op == "&&" || op == "||") {
    return {text, precedence, ElementType::int32,
            [decisive = op == "||", a = left.value, b = right.value](Machine& machine) {
              const bool holds =
                  (a(machine).value != 0) == decisive ? decisive : b(machine).value != 0;
              return Scalar{ElementType::int32, holds ? 1.0L : 0.0L};
            }};
  }
  return {text, precedence, type_of(op, left.type, right.type),
          [op, a = left.value, b = right.value](Machine& machine) {
            return operate(op, a(machine), b(machine), machine.rounded);
          }};
}

Term choice(const Term& condition, const Term& first, const Term& second) {
  const ElementType type = common_type(first.type, second.type);
  return {bound(condition, 1) + " ? " + first.text + " : " + second.text, 0, type,
          [type, test = condition.value, a = first.value, b = second.value](Machine& machine) {
            return converted(test(machine).value != 0 ? a(machine) : b(machine), type);
          }};
}

Term builtin(const std::string& name, const std::vector<Term>& operands) {
  const ElementType type = operands.front().type;
  return {name + "(" + listed(operands) + ")", primary_precedence, type,
          [type, operands, meaning = meaning_of(name)](Machine& machine) {
            std::array<long double, 3> values{};
            for (std::size_t i = 0; i < operands.size(); ++i) {
              values[i] = operands[i].value(machine).value;
            }
            machine.rounded = machine.rounded || !meaning.exact;
            return converted({type, meaning.function(values[0], values[1], values[2])}, type);
          }};
}

std::string Helper::text() const {
  std::string signature = fmt::format("Image<{}> {}", name_of(image.type), image.text);
  for (const Name& parameter : parameters) {
    signature += fmt::format(", {} {}", name_of(parameter.type), parameter.text);
  }
  return fmt::format("{} {}({}) {}\n\n", name_of(result), name, signature, braced(body));
}

Term Helper::call(const std::vector<Term>& operands) const {
  return {fmt::format("{}({}, {})", name, image.text, listed(operands)), primary_precedence, result,
          [helper = *this, operands](Machine& machine) {
            Cells values;
            for (const Term& operand : operands) {
              values.push_back(operand.value(machine));
            }
            for (std::size_t i = 0; i < values.size(); ++i) {
              const Name& parameter = helper.parameters[i];
              machine.memory[parameter.address] = {converted(values[i], parameter.type)};
            }
            helper.body.run(machine);
            return converted(machine.returned, helper.result);
          }};
}

}  // namespace portune::testing::model
