#include "core/results/session_terms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace portune {
namespace {

constexpr const char* terms_file = "<terms>";
constexpr const char* limits_file = "<limits>";
constexpr const char* many_sizes_file = "<one of many sizes>";
/// Each session repeats them in the journal.
constexpr std::size_t most_stored_values = 10'000;

nlohmann::json term_json(const Value& value) {
  return std::visit([](const auto& held) { return nlohmann::json(held); }, value);
}

Value term_value(const nlohmann::json& json) {
  if (json.is_boolean()) {
    return json.get<bool>();
  }
  if (json.is_number_integer()) {
    return json.get<std::int64_t>();
  }
  if (json.is_string()) {
    return json.get<std::string>();
  }
  // JSON has only null for a number that is not finite.
  return json.is_null() ? unmeasured : json.get<double>();
}

nlohmann::json parameter_terms(const std::vector<Parameter>& parameters) {
  std::size_t values = 0;
  for (const Parameter& parameter : parameters) {
    values += parameter.values.size();
  }
  nlohmann::json all = nlohmann::json::array();
  for (const Parameter& parameter : parameters) {
    nlohmann::json listed = nlohmann::json::array();
    if (values <= most_stored_values) {
      std::ranges::transform(parameter.values, std::back_inserter(listed), term_json);
    }
    all.push_back({{"name", parameter.name},
                   {"at_launch", parameter.binding == Binding::launch},
                   {"values", listed}});
  }
  return all;
}

SessionTerms parse_terms(const nlohmann::json& json) {
  SessionTerms terms;
  json.at("sizes").get_to(terms.size_names);
  json.at("conditions").get_to(terms.space.conditions);
  for (const auto& [name, value] : json.at("constants").items()) {
    terms.space.constants[name] = term_value(value);
  }
  for (const nlohmann::json& stored : json.at("parameters")) {
    Parameter& parameter = terms.space.parameters.emplace_back();
    stored.at("name").get_to(parameter.name);
    parameter.binding = stored.at("at_launch").get<bool>() ? Binding::launch : Binding::build;
    for (const nlohmann::json& value : stored.at("values")) {
      parameter.values.push_back(term_value(value));
    }
  }
  for (const nlohmann::json& stored : json.value("activities", nlohmann::json::array())) {
    terms.space.activities.push_back({stored.at("parameter").get<std::string>(),
                                      stored.at("test").get<std::string>(),
                                      term_value(stored.at("resting"))});
  }
  return terms;
}

std::vector<GroupLimits> parse_limits(const nlohmann::json& json) {
  std::vector<GroupLimits> limits;
  for (const nlohmann::json& stored : json) {
    limits.push_back(
        {stored.at("local_bytes").get<std::int64_t>(), stored.at("items").get<std::int64_t>()});
  }
  return limits;
}

template <class T>
std::optional<T> parse_stored(const SessionRecord& session, const char* name,
                              T (*parse)(const nlohmann::json&)) {
  const auto file = session.files.find(name);
  if (file == session.files.end()) {
    return std::nullopt;
  }
  try {
    return parse(nlohmann::json::parse(file->second));
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("a session's {} are damaged: {}", name, error.what()));
  }
}

}  // namespace

void store_terms(const SessionTerms& terms, ProblemBundle& bundle) {
  nlohmann::json json = {{"sizes", terms.size_names},
                         {"parameters", parameter_terms(terms.space.parameters)},
                         {"conditions", terms.space.conditions},
                         {"constants", nlohmann::json::object()}};
  for (const auto& [name, value] : terms.space.constants) {
    if (std::ranges::count(terms.size_names, name) == 0) {
      json["constants"][name] = term_json(value);
    }
  }
  for (const auto& [parameter, test, resting] : terms.space.activities) {
    json["activities"].push_back(
        {{"parameter", parameter}, {"test", test}, {"resting", term_json(resting)}});
  }
  bundle.files[terms_file] = json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::optional<SessionTerms> terms_of(const SessionRecord& session) {
  return parse_stored(session, terms_file, parse_terms);
}

void store_limits(std::span<const GroupLimits> limits, SessionRecord& session) {
  nlohmann::json json = nlohmann::json::array();
  for (const GroupLimits& device : limits) {
    json.push_back({{"local_bytes", device.local_bytes}, {"items", device.items}});
  }
  session.files[limits_file] = json.dump();
}

std::vector<GroupLimits> limits_of(const SessionRecord& session) {
  std::vector<GroupLimits> limits =
      parse_stored(session, limits_file, parse_limits).value_or(std::vector<GroupLimits>());
  limits.resize(session.devices.size());
  return limits;
}

void mark_as_one_of_many(ProblemBundle& bundle) { bundle.files[many_sizes_file] = ""; }

bool is_one_of_many(const ProblemBundle& bundle) { return bundle.files.contains(many_sizes_file); }

bool is_one_of_many(const SessionRecord& session) {
  return session.files.contains(many_sizes_file);
}

}  // namespace portune
