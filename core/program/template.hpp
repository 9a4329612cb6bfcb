#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/expression/expression.hpp"
#include "core/t1/node.hpp"

namespace portune::program {

/// Text with `@{expression}` placeholders. Its errors are InputErrors that name their place.
class Template {
 public:
  /// A whole file's text, whose errors give the line.
  Template(std::string_view text, const std::string& file, const Scope& scope);
  /// A string, a number or a boolean.
  Template(const t1::Node& node, const Scope& scope);

  /// What a value holds is never read as a placeholder.
  [[nodiscard]] std::string fill(std::span<const Value> variables) const;
  [[nodiscard]] bool is_literal() const { return m_placeholders.empty(); }
  /// Positions in Scope::variables.
  [[nodiscard]] std::set<std::size_t> variables_used() const;

 private:
  struct Placeholder {
    /// The text since the last one.
    std::string before;
    Expression expression;
    t1::Place place;
  };

  void parse(std::string_view text, const t1::Place& place, const Scope& scope);

  std::vector<Placeholder> m_placeholders;
  std::string m_rest;
};

}  // namespace portune::program
