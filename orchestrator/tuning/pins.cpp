#include "orchestrator/tuning/pins.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/value.hpp"

namespace portune::orchestrator {
namespace {

constexpr std::string_view separators = " ,";

/// Removes one of the parameter's values, and the separators after it, from the front of `text`.
Value take_value(std::string_view& text, const Parameter& parameter) {
  // A text value may hold separators itself, so the longest that is a value wins.
  for (std::size_t end = text.size(); end != std::string_view::npos;
       end = end == 0 ? std::string_view::npos : text.find_last_of(separators, end - 1)) {
    const auto value = std::ranges::find_if(
        parameter.values, [&](const Value& known) { return denotes(text.substr(0, end), known); });
    if (value != parameter.values.end()) {
      text.remove_prefix(std::min(text.find_first_not_of(separators, end), text.size()));
      return *value;
    }
  }
  throw InputError(fmt::format("--set: {} has no value '{}'; it has {}", parameter.name,
                               text.substr(0, text.find_first_of(separators)),
                               listing_of(parameter.values)));
}

bool begins_with_assignment(std::string_view text) {
  return text.find('=') < text.find_first_of(separators);
}

/// Applies the first assignment in `text`, and returns the rest.
std::string_view pin_first(std::string_view text, std::vector<Parameter>& parameters) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(fmt::format("--set: '{}' is not of the form name=value", text));
  }
  const std::string_view name = text.substr(0, equals);
  const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
  if (parameter == parameters.end()) {
    const std::string advice = suggestion(name, names_of(parameters));
    throw InputError(
        fmt::format("--set: there is no parameter '{}'{}", name,
                    advice.empty() ? "; a size takes --size, and an argument --arg" : advice));
  }
  std::vector<Value> chosen;
  std::string_view rest = text.substr(equals + 1);
  do {
    chosen.push_back(take_value(rest, *parameter));
  } while (!rest.empty() && !begins_with_assignment(rest));
  std::erase_if(parameter->values,
                [&](const Value& value) { return std::ranges::count(chosen, value) == 0; });
  return rest;
}

}  // namespace

void apply_pins(std::span<const std::string> pins, std::vector<Parameter>& parameters) {
  for (std::string_view rest : pins) {
    do {
      rest = pin_first(rest, parameters);
    } while (!rest.empty());
  }
}

}  // namespace portune::orchestrator
