#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/t1/node.hpp"

namespace portune::program {

/// A regular expression that is sought in each line of a program's output.
class Pattern {
 public:
  /// Both lie in the text that was searched.
  struct Match {
    std::string_view whole;
    /// Empty if the pattern has no group.
    std::string_view first_group;
  };

  /// Throws InputError unless the node holds a valid one.
  explicit Pattern(const t1::Node& node);

  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::size_t group_count() const;
  /// In their order.
  [[nodiscard]] std::vector<Match> matches_in(std::string_view output) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> m_compiled;
};

}  // namespace portune::program
