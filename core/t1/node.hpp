// JSON values that know where they stand, so that every error can name its file and key.
#pragma once

#include <initializer_list>
#include <limits>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "portune/configuration.hpp"

namespace portune::t1 {

/// Holds any double and any 64-bit integer, signed or not, exactly.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

/// Oddities that are no errors. Each begins with its place.
using Notes = std::vector<std::string>;

/// A file and a path of keys within it.
struct Place {
  std::string file;
  std::string path;

  /// "blur.json: KernelSpecification.Arguments[2].Size: <message>"
  [[nodiscard]] std::string locate(std::string_view message) const;
  /// Throws the located message as an InputError.
  [[noreturn]] void fail(std::string_view message) const;
};

/// Its accessors throw InputError when the value is of another kind.
class Node {
 public:
  Node(std::shared_ptr<const nlohmann::json> json, Place place);
  [[nodiscard]] static Node parse(const std::string& text, const std::string& file);

  [[nodiscard]] const Place& place() const { return m_place; }
  [[noreturn]] void fail(std::string_view message) const { m_place.fail(message); }

  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_flag() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_object() const;

  [[nodiscard]] const std::string& text() const;
  /// Booleans count as 0 and 1.
  [[nodiscard]] Number number() const;
  /// A string, a number or a boolean.
  [[nodiscard]] Value value() const;
  /// Any value, as compact JSON.
  [[nodiscard]] std::string json_text() const;

  /// What the string that the node holds stands for.
  template <class T>
  [[nodiscard]] T choice(std::initializer_list<std::pair<const char*, T>> options) const {
    std::vector<std::string> names;
    for (const auto& [name, meaning] : options) {
      if (text() == name) {
        return meaning;
      }
      names.emplace_back(name);
    }
    fail_as_none_of(names);
  }

  /// Keys match in any letter case, and a null counts as absent.
  [[nodiscard]] std::optional<Node> find(std::string_view key) const;
  [[nodiscard]] Node at(std::string_view key) const;
  /// The same object, in which `find` and `at` look to `parent` for any of `keys` that it lacks.
  [[nodiscard]] Node inheriting(const Node& parent, std::vector<std::string> keys) const;
  [[nodiscard]] std::vector<std::pair<std::string, Node>> members() const;
  /// T1 allows keys of one's own, so only those that resemble a known key are refused.
  void reject_misspelt_keys(const std::vector<std::string>& known) const;

  [[nodiscard]] std::vector<Node> items() const;
  /// The items of the list under `key`; none if it is absent.
  [[nodiscard]] std::vector<Node> items_of(std::string_view key) const;
  /// Takes anything but a list as a list of one.
  [[nodiscard]] std::vector<Node> items_or_self() const;

 private:
  struct Heritage;

  [[nodiscard]] Node member(const std::string& key, const nlohmann::json& json) const;
  void expect(bool satisfied, std::string_view kind) const;
  [[noreturn]] void fail_as_none_of(const std::vector<std::string>& names) const;

  /// Shares ownership of the whole document.
  std::shared_ptr<const nlohmann::json> m_json;
  Place m_place;
  std::shared_ptr<const Heritage> m_heritage;
};

}  // namespace portune::t1
