#include "store/import/json_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace portune::store {
namespace {

using Event = nlohmann::json::parse_event_t;

constexpr int most_nesting = 32;
constexpr int member_depth = 1;
constexpr int entry_depth = 2;

/// How much of `rest` is one of Python's words for what JSON has no number for. The start of one
/// counts if the text ends there.
std::size_t non_finite_length(std::string_view rest) {
  for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
    if (rest.starts_with(word) || word.starts_with(rest)) {
      return std::min(word.size(), rest.size());
    }
  }
  return 0;
}

std::string with_nulls_for_non_finite(std::string_view text) {
  std::string strict;
  strict.reserve(text.size());
  bool in_string = false;
  for (bool is_escaped = false; !text.empty();) {
    const char letter = text.front();
    const std::size_t word = in_string ? 0 : non_finite_length(text);
    strict += word > 0 ? "null" : text.substr(0, 1);
    text.remove_prefix(std::max<std::size_t>(word, 1));
    in_string = in_string != (letter == '"' && !is_escaped);
    is_escaped = letter == '\\' && !is_escaped;
  }
  return strict;
}

bool completes_value(Event event) {
  return event == Event::value || event == Event::object_end || event == Event::array_end;
}

bool is_list_key(std::string_view key) {
  return key == "cache" || key == "results" || key == "Results";
}

/// The library's message, less the exception's id and any long quotation.
[[noreturn]] void throw_malformed(const nlohmann::json::exception& error) {
  std::string_view message = error.what();
  message.remove_prefix(message.find("] ") + 2);
  throw InputError(std::string(message.substr(0, message.find("; last read"))));
}

/// Hands `keep` each step of the parse, with the top-level key that it stands under. What it does
/// not keep is forgotten. Returns false if the text ends early.
bool parse(const std::string& text,
           const std::function<bool(const std::string& top_key, int depth, Event, nlohmann::json&)>&
               keep) {
  std::string top_key;
  try {
    std::ignore = nlohmann::json::parse(text, [&](int depth, Event event, nlohmann::json& json) {
      if (depth > most_nesting) {
        throw InputError(fmt::format("{:.60}: nested deeper than the limit of {} levels", top_key,
                                     most_nesting));
      }
      if (depth == member_depth && event == Event::key) {
        top_key = json.get<std::string>();
      }
      return keep(top_key, depth, event, json);
    });
  } catch (const nlohmann::json::parse_error& error) {
    if (error.byte > text.size()) {
      return false;
    }
    throw_malformed(error);
  } catch (const nlohmann::json::exception& error) {
    throw_malformed(error);
  }
  return true;
}

/// Gives the node's place to an error of `interpret`.
template <class Interpret>
auto interpreted(const t1::Node& node, Interpret interpret) {
  const std::string& text = node.text();
  try {
    return interpret(text);
  } catch (const InputError& error) {
    node.fail(error.what());
  }
}

}  // namespace

JsonFile::JsonFile(std::string_view text)
    : m_text(with_nulls_for_non_finite(text)), m_header(survey()) {}

t1::Node JsonFile::survey() {
  const auto header = std::make_shared<nlohmann::json>(nlohmann::json::object());
  const bool is_whole =
      parse(m_text, [&](const std::string& top_key, int depth, Event event, nlohmann::json& json) {
        if (event == Event::key) {
          m_key_order.try_emplace(json.get_ref<const std::string&>(), m_key_order.size());
        }
        const bool opens = event == Event::object_start || event == Event::array_start;
        if (depth == member_depth && opens && m_list_key.empty() && is_list_key(top_key)) {
          m_list_key = top_key;
        }
        if (depth == member_depth && completes_value(event)) {
          (*header)[top_key] = json;
        }
        return depth != entry_depth || !completes_value(event) || top_key != m_list_key;
      });
  if (!is_whole) {
    m_cut_line = std::ranges::count(m_text, '\n') + 1;
  }
  return {header, {.file = "the top level"}};
}

void JsonFile::for_each_entry(const std::function<void(const t1::Node&)>& visit) const {
  std::size_t index = 0;
  std::optional<std::string> key;
  parse(m_text, [&](const std::string& top_key, int depth, Event event, nlohmann::json& json) {
    if (depth != entry_depth || top_key != m_list_key) {
      return true;
    }
    if (event == Event::key) {
      key = json.get<std::string>();
    } else if (completes_value(event)) {
      const std::string place = key ? fmt::format("{}[\"{:.60}\"]", m_list_key, *key)
                                    : fmt::format("{}[{}]", m_list_key, index++);
      visit({std::make_shared<const nlohmann::json>(std::move(json)), {.file = place}});
    }
    return !completes_value(event);
  });
}

std::vector<std::pair<std::string, t1::Node>> JsonFile::members_in_order(
    const t1::Node& object) const {
  std::vector<std::pair<std::string, t1::Node>> members = object.members();
  std::ranges::sort(members, {},
                    [this](const auto& member) { return m_key_order.at(member.first); });
  return members;
}

std::string text_of(const std::optional<t1::Node>& node) { return node ? node->text() : ""; }

double number_of(const std::optional<t1::Node>& node) {
  return node ? static_cast<double>(node->number()) : unmeasured;
}

Value value_of(const t1::Node& node) {
  return node.is_text() || node.is_number() || node.is_flag() ? node.value() : node.json_text();
}

std::vector<double> samples_of(const std::optional<t1::Node>& list, TimeUnit unit) {
  std::vector<double> samples_ms;
  for (const t1::Node& sample : list ? list->items_or_self() : std::vector<t1::Node>()) {
    if (sample.is_number()) {
      samples_ms.push_back(unit.to_ms(static_cast<double>(sample.number())));
    }
  }
  return samples_ms;
}

Measurement measurement_with_status(const t1::Node& status) {
  return interpreted(status, [](std::string_view name) { return measurement_with_status(name); });
}

TimeUnit time_unit_of(const t1::Node& name) { return interpreted(name, TimeUnit::named); }

void add_resources(Measurement& measurement, const t1::Node& compilation_data,
                   const std::string& prefix) {
  for (const auto& [name, amount] : compilation_data.members()) {
    if (const std::optional<Resource> resource = find_resource(name)) {
      add_counter(measurement, prefix + resource->name, resource->unit, number_of(amount));
    }
  }
}

}  // namespace portune::store
