#include "orchestrator/tuning/pins.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/space/activity.hpp"
#include "core/value.hpp"
#include "worker/problems/sized_problems.hpp"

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

/// What follows the next separators.
std::string_view after_first_word(std::string_view text) {
  const std::size_t next = text.find_first_not_of(separators, text.find_first_of(separators));
  return text.substr(std::min(next, text.size()));
}

Values& values_named(const std::string& name, std::vector<Parameter>& parameters) {
  return std::ranges::find(parameters, name, &Parameter::name)->values;
}

}  // namespace

void apply_pins(std::span<const std::string> pins, std::vector<Parameter>& parameters) {
  for (std::string_view rest : pins) {
    do {
      rest = pin_first(rest, parameters);
    } while (!rest.empty());
  }
}

void apply_pins(std::span<const std::string> pins, SpaceDefinition& space) {
  for (const Parameter& parameter : space.defining) {
    values_named(parameter.name, space.parameters) = parameter.values;
  }
  apply_pins(pins, space.parameters);
  for (const Parameter& parameter : space.defining) {
    Values& values = values_named(parameter.name, space.parameters);
    const Value& own = space.constants.at(parameter.name);
    if (std::ranges::count(values, own) == 0) {
      throw InputError(fmt::format("--set leaves out {}={}, which this problem has", parameter.name,
                                   to_text(own)));
    }
    values = {own};
  }
  for (const ActivityRule& activity : space.activities) {
    if (Values& values = values_named(activity.parameter, space.parameters);
        std::ranges::count(values, activity.resting) == 0) {
      values.push_back(activity.resting);
      space.conditions.push_back(only_at_rest(activity));
    }
  }
}

std::vector<Parameter> pinned_defining(const worker::ProblemRequest& request,
                                       std::span<const std::string> pins) {
  std::vector<Parameter> defining = worker::defining_parameters(request);
  for (std::string_view rest : pins) {
    while (!rest.empty()) {
      // The other parameters' values are known only for each variant.
      const std::string_view name = rest.substr(0, rest.find('='));
      rest = std::ranges::count(defining, name, &Parameter::name) > 0 ? pin_first(rest, defining)
                                                                      : after_first_word(rest);
    }
  }
  return defining;
}

worker::ProblemRequest with_pinned_variant(worker::ProblemRequest request,
                                           std::span<const std::string> pins) {
  for (const Parameter& parameter : pinned_defining(request, pins)) {
    if (parameter.values.size() == 1) {
      request.sizes.insert(request.sizes.begin(),
                           parameter.name + '=' + to_text(parameter.values.front()));
    }
  }
  return request;
}

}  // namespace portune::orchestrator
