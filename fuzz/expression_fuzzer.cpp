// Any text must give a result or an InputError. As a condition, it must admit the same
// configurations to a space as it does when evaluated on each.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <tuple>

#include "core/expression/evaluator.hpp"
#include "core/expression/expression.hpp"
#include "core/expression/fault.hpp"
#include "core/space/space.hpp"

namespace portune {
namespace {

/// Nothing if the evaluation is an error, which a space may avoid by not needing the result.
std::optional<bool> admits(const Expression& condition, const Values& values) {
  try {
    expression::Heap heap;
    return expression::evaluate(condition.tree(), values, heap).is_true();
  } catch (const expression::Fault& fault) {
    return fault.kind() == expression::Fault::Kind::undefined ? std::optional(false) : std::nullopt;
  }
}

void compare_with_space(const Expression& condition, const SpaceDefinition& definition) {
  const Space space(definition);
  for (std::uint64_t number = 0; number < space.cartesian_size(); ++number) {
    Values values;
    std::uint64_t digits = number;
    for (const Parameter& parameter : definition.parameters) {
      values.push_back(parameter.values[digits % parameter.values.size()]);
      digits /= parameter.values.size();
    }
    const std::optional<bool> expected = admits(condition, values);
    if (!expected) {
      return;
    }
    if (*expected != space.find(values).has_value()) {
      std::abort();
    }
  }
}

template <class Action>
void unless_refused(Action action) {
  try {
    action();
  } catch (const InputError&) {
    // A refusal is a right answer.
  }
}

void exercise(const std::string& text) {
  const SpaceDefinition definition{.parameters = {{"a", {-3, 0, 2, 6, 7}},
                                                  {"b", {1, 2, 3}},
                                                  {"x", {-0.5, 2.0}},
                                                  {"s", {"", "ab"}}},
                                   .conditions = {text},
                                   .constants = {{"n", 12}}};
  const Expression expression(
      text, {names_of(definition.parameters), definition.constants, {{"sizes", {4, 8}}}});
  const Values values{7, 2, -0.5, "ab"};
  unless_refused([&] { std::ignore = expression.evaluate(values); });
  unless_refused([&] { std::ignore = expression.evaluate_list(values); });
  compare_with_space(expression, definition);
}

}  // namespace
}  // namespace portune

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  portune::unless_refused([&] { portune::exercise(std::string(data, data + size)); });
  return 0;
}
