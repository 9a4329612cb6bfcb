#include "core/sizes/variants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "core/sizes/sizes.hpp"
#include "core/support/text.hpp"
#include "core/value.hpp"

namespace portune {
namespace {

/// Begins the name of each part of an identity that holds a defining parameter's value.
constexpr std::string_view variant_part = "defining parameter ";
constexpr const char* named_data_file = "<data named by size>";

const Parameter* assigned_by(std::string_view assignment, std::span<const Parameter> defining) {
  const auto found = std::ranges::find_if(defining, [&](const Parameter& parameter) {
    return assignment.starts_with(parameter.name + '=');
  });
  return found != defining.end() ? &*found : nullptr;
}

std::optional<Value> value_assigned(std::string_view assignment, const Parameter& parameter) {
  const auto found = std::ranges::find_if(parameter.values, [&](const Value& value) {
    return denotes(assignment.substr(parameter.name.size() + 1), value);
  });
  return found != parameter.values.end() ? std::optional(*found) : std::nullopt;
}

/// A text value may hold commas itself.
std::vector<std::string_view> assignments_within(std::string_view request,
                                                 std::span<const Parameter> defining) {
  const Parameter* const first = assigned_by(request, defining);
  return first != nullptr && value_assigned(request, *first) ? std::vector{request}
                                                             : split(request, ',');
}

}  // namespace

std::map<std::string, Value> take_choices(std::span<const Parameter> defining,
                                          std::vector<std::string>& requests) {
  std::map<std::string, Value> choices;
  for (const std::string& request : std::exchange(requests, {})) {
    std::vector<std::string_view> others;
    for (const std::string_view assignment : assignments_within(request, defining)) {
      const Parameter* const parameter = assigned_by(assignment, defining);
      if (parameter == nullptr) {
        others.push_back(assignment);
      } else if (std::optional<Value> value = value_assigned(assignment, *parameter)) {
        choices[parameter->name] = *std::move(value);
      } else {
        throw InputError(fmt::format("--size {}: {} has no such value; it has {}", assignment,
                                     parameter->name, listing_of(parameter->values)));
      }
    }
    if (!others.empty()) {
      requests.push_back(fmt::format("{}", fmt::join(others, ",")));
    }
  }
  return choices;
}

std::vector<std::string> requests_for(const Variant& variant) {
  std::vector<std::string> requests;
  for (const auto& [name, text] : variant) {
    requests.push_back(fmt::format("{}={}", name, text));
  }
  return requests;
}

std::vector<ListedSize> variants_at(const ListedSize& size, std::span<const Parameter> defining) {
  std::vector<std::string> requests = size.requests;
  const std::map<std::string, Value> chosen = take_choices(defining, requests);
  std::vector<ListedSize> all = {size};
  for (const Parameter& parameter : defining) {
    if (chosen.contains(parameter.name)) {
      continue;
    }
    if (all.size() * parameter.values.size() > most_listed_sizes) {
      throw InputError(fmt::format(
          "the defining parameters make more than the limit of {} problems", most_listed_sizes));
    }
    for (const ListedSize& partial : std::exchange(all, {})) {
      for (const Value& value : parameter.values) {
        all.emplace_back(partial).requests.push_back(parameter.name + '=' + to_text(value));
      }
    }
  }
  return all;
}

void mark_data_as_named_by_size(ProblemBundle& bundle) { bundle.files[named_data_file] = ""; }

bool has_data_named_by_size(const ProblemBundle& bundle) {
  return bundle.files.contains(named_data_file);
}

void name_variant(ProblemDescription& description) {
  for (const Parameter& parameter : description.space.defining) {
    description.identity[std::string(variant_part) + parameter.name] =
        to_text(description.space.constants.at(parameter.name));
  }
  description.name += variant_suffix(description.identity);
}

Variant variant_in(const Identity& identity) {
  Variant variant;
  for (const auto& [part, text] : identity) {
    if (part.starts_with(variant_part)) {
      variant[part.substr(variant_part.size())] = text;
    }
  }
  return variant;
}

std::string variant_suffix(const Identity& identity) {
  return variant_in(identity).empty() ? "" : fmt::format("[{}]", coordinates_of(identity, {}));
}

std::string family_name(const std::string& name, const Identity& identity) {
  const std::string suffix = variant_suffix(identity);
  return name.ends_with(suffix) ? name.substr(0, name.size() - suffix.size()) : name;
}

bool is_part_of_label(const std::string& part, const std::string& label) {
  const auto is_word = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.';
  };
  for (std::size_t at = label.find(part); at != std::string::npos; at = label.find(part, at + 1)) {
    const auto cuts_word = [&](std::size_t edge) {
      return edge > 0 && edge < label.size() && is_word(label[edge - 1]) && is_word(label[edge]);
    };
    if (part.find('=') == std::string::npos || !(cuts_word(at) || cuts_word(at + part.size()))) {
      return true;
    }
  }
  return false;
}

std::string coordinates_of(const Identity& identity,
                           const std::map<std::string, std::int64_t>& sizes) {
  std::vector<std::string> parts = requests_for(variant_in(identity));
  if (!sizes.empty()) {
    parts.push_back(assignments_of(sizes));
  }
  return fmt::format("{}", fmt::join(parts, ","));
}

}  // namespace portune
