#include "core/t1/node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "core/error.hpp"

namespace portune::t1 {
namespace {

using Json = nlohmann::json;

constexpr std::size_t max_nesting = 32;

bool same_key(std::string_view left, std::string_view right) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return std::ranges::equal(left, right, {}, lower, lower);
}

/// Messages quote the file, where a NUL would cut them short and an escape steer the terminal.
std::string printable(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    result += code < ' ' ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return result;
}

/// Reports syntax errors, deep nesting and repeated keys by line and column. The library's own
/// reader would let the last of two equal keys win in silence.
class SyntaxCheck final : public Json::json_sax_t {
 public:
  SyntaxCheck(const std::string& text, std::string_view file) : m_stream(text), m_file(file) {}

  void run() { Json::sax_parse(m_stream, this); }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (!m_keys_by_level.back().insert(name).second) {
      fail(fmt::format("the key '{}' appears twice in one object", name));
    }
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The cause follows the exception's id and, for syntax errors, the library's own position.
    const std::string_view message = error.what();
    const std::size_t colon = message.find(": ");
    fail(message.substr((colon == std::string_view::npos ? message.find("] ") : colon) + 2));
  }

 private:
  bool enter() {
    if (m_keys_by_level.size() == max_nesting) {
      fail(fmt::format("nested deeper than the limit of {} levels", max_nesting));
    }
    m_keys_by_level.emplace_back();
    return true;
  }

  bool leave() {
    m_keys_by_level.pop_back();
    return true;
  }

  [[noreturn]] void fail(std::string_view message) {
    m_stream.clear();
    const auto consumed = static_cast<std::size_t>(m_stream.tellg());
    const std::string_view before = m_stream.view().substr(0, consumed == 0 ? 0 : consumed - 1);
    const std::size_t line_start = before.rfind('\n') + 1;
    throw InputError(fmt::format("{}: line {}, column {}: {}", m_file,
                                 std::ranges::count(before, '\n') + 1,
                                 before.size() - line_start + 1, printable(message)));
  }

  std::istringstream m_stream;
  std::string_view m_file;
  std::vector<std::set<std::string>> m_keys_by_level;
};

}  // namespace

std::string Place::locate(std::string_view message) const {
  return printable(path.empty() ? fmt::format("{}: {}", file, message)
                                : fmt::format("{}: {}: {}", file, path, message));
}

void Place::fail(std::string_view message) const { throw InputError(locate(message)); }

struct Node::Heritage {
  Node parent;
  std::vector<std::string> keys;
};

Node::Node(std::shared_ptr<const Json> json, Place place)
    : m_json(std::move(json)), m_place(std::move(place)) {}

Node Node::parse(const std::string& text, const std::string& file) {
  SyntaxCheck(text, file).run();
  std::istringstream stream(text);
  return {std::make_shared<const Json>(Json::parse(stream)), Place{.file = file}};
}

bool Node::is_text() const { return m_json->is_string(); }
bool Node::is_number() const { return m_json->is_number(); }
bool Node::is_flag() const { return m_json->is_boolean(); }
bool Node::is_list() const { return m_json->is_array(); }
bool Node::is_object() const { return m_json->is_object(); }

const std::string& Node::text() const {
  expect(is_text(), "a string");
  return m_json->get_ref<const std::string&>();
}

Number Node::number() const {
  expect(is_number() || is_flag(), "a number");
  return is_flag() ? static_cast<Number>(m_json->get<bool>()) : m_json->get<Number>();
}

Value Node::value() const {
  expect(is_text() || is_number() || is_flag(), "a number, a string or a boolean");
  if (is_text()) {
    return text();
  }
  if (is_flag()) {
    return m_json->get<bool>();
  }
  if (m_json->is_number_integer() && number() <= std::numeric_limits<std::int64_t>::max()) {
    return m_json->get<std::int64_t>();
  }
  return m_json->get<double>();
}

std::string Node::json_text() const { return m_json->dump(); }

std::optional<Node> Node::find(std::string_view key) const {
  expect(m_json->is_object(), "an object");
  std::optional<Node> found;
  for (const auto& [name, json] : m_json->get_ref<const Json::object_t&>()) {
    if (same_key(name, key) && !json.is_null()) {
      if (found) {
        fail(fmt::format("the key '{}' appears twice, in different letter case", key));
      }
      found = member(name, json);
    }
  }
  if (!found && m_heritage && std::ranges::count(m_heritage->keys, key) > 0) {
    return m_heritage->parent.find(key);
  }
  return found;
}

Node Node::inheriting(const Node& parent, std::vector<std::string> keys) const {
  Node heir = *this;
  heir.m_heritage = std::make_shared<const Heritage>(Heritage{parent, std::move(keys)});
  return heir;
}

Node Node::at(std::string_view key) const {
  if (std::optional<Node> found = find(key)) {
    return *std::move(found);
  }
  fail(fmt::format("the key '{}' is missing", key));
}

std::vector<std::pair<std::string, Node>> Node::members() const {
  expect(m_json->is_object(), "an object");
  std::vector<std::pair<std::string, Node>> members;
  for (const auto& [name, json] : m_json->get_ref<const Json::object_t&>()) {
    members.emplace_back(name, member(name, json));
  }
  return members;
}

void Node::reject_misspelt_keys(const std::vector<std::string>& known) const {
  // Short words resemble each other by chance: beside a `Name`, `Note` is no slip.
  constexpr std::size_t short_key = 5;
  std::vector<std::string> candidates = known;
  std::erase_if(candidates, [&](const auto& key) { return key.size() <= short_key && find(key); });

  for (const auto& [name, node] : members()) {
    const std::string_view key = name;
    if (std::ranges::none_of(known, [&](const auto& other) { return same_key(key, other); })) {
      if (const std::string advice = suggestion(key, candidates); !advice.empty()) {
        node.fail("unknown key" + advice);
      }
    }
  }
}

std::vector<Node> Node::items() const {
  expect(is_list(), "a list");
  std::vector<Node> items;
  items.reserve(m_json->size());
  for (const Json& json : *m_json) {
    items.push_back(
        Node({m_json, &json}, {m_place.file, fmt::format("{}[{}]", m_place.path, items.size())}));
  }
  return items;
}

std::vector<Node> Node::items_of(std::string_view key) const {
  const std::optional<Node> list = find(key);
  return list ? list->items() : std::vector<Node>();
}

std::vector<Node> Node::items_or_self() const { return is_list() ? items() : std::vector{*this}; }

Node Node::member(const std::string& key, const Json& json) const {
  return {{m_json, &json}, {m_place.file, m_place.path.empty() ? key : m_place.path + '.' + key}};
}

void Node::expect(bool satisfied, std::string_view kind) const {
  if (!satisfied) {
    fail(fmt::format("expected {}, but found a JSON {}", kind, m_json->type_name()));
  }
}

void Node::fail_as_none_of(const std::vector<std::string>& names) const {
  fail(fmt::format("'{}' is not one of {}{}", text(), fmt::join(names, ", "),
                   suggestion(text(), names)));
}

}  // namespace portune::t1
