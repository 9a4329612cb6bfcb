// A JSON file of results: a small header, and one long list that is never in memory as a whole.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/t1/node.hpp"
#include "store/import/recording.hpp"
#include "store/import/vocabulary.hpp"

namespace portune::store {

class JsonFile {
 public:
  /// Takes Python's NaN and Infinity for null. Throws InputError at a syntax error or too deep a
  /// nesting, but not if the text merely ends early.
  explicit JsonFile(std::string_view text);

  /// The members of the top level, with the list left empty.
  [[nodiscard]] const t1::Node& header() const { return m_header; }
  /// The key of the list: "cache", "results" or "Results". Empty if there is none.
  [[nodiscard]] const std::string& list_key() const { return m_list_key; }
  /// The line in which the text ends, if it ends early.
  [[nodiscard]] std::optional<std::size_t> cut_line() const { return m_cut_line; }

  /// Visits each whole entry of the list in turn, even those that share a key.
  void for_each_entry(const std::function<void(const t1::Node&)>& visit) const;

  /// The object's members, in the order in which the file first uses their keys.
  [[nodiscard]] std::vector<std::pair<std::string, t1::Node>> members_in_order(
      const t1::Node& object) const;

 private:
  t1::Node survey();

  std::string m_text;
  std::string m_list_key;
  std::optional<std::size_t> m_cut_line;
  std::map<std::string, std::size_t> m_key_order;
  t1::Node m_header;
};

// What the formats have in common. An absent node gives an empty text, or `unmeasured`.

[[nodiscard]] std::string text_of(const std::optional<t1::Node>& node);
[[nodiscard]] double number_of(const std::optional<t1::Node>& node);
/// A list, which Kernel Tuner allows as a value, becomes its text; so does a null.
[[nodiscard]] Value value_of(const t1::Node& node);
/// Leaves out what is not a number.
[[nodiscard]] std::vector<double> samples_of(const std::optional<t1::Node>& list, TimeUnit unit);
[[nodiscard]] Measurement measurement_with_status(const t1::Node& status);
[[nodiscard]] TimeUnit time_unit_of(const t1::Node& name);
/// Adds what KTT's compilation data says of registers and memory.
void add_resources(Measurement& measurement, const t1::Node& compilation_data,
                   const std::string& prefix = "");

}  // namespace portune::store
