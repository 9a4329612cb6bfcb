#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/space/box.hpp"

namespace portune::space {

/// All that the rest of a clause needs to know about the variables assigned so far. Two
/// assignments with equal residues have the same completions. Once `a` and `b` are assigned, the
/// residue of `a * c * b <= 1024` is one number, their product.
class Residue {
 public:
  /// `whole` holds the whole space.
  Residue(const expression::Node& clause, const std::vector<bool>& assigned, const Box& whole);

  /// The number of words in a key.
  [[nodiscard]] std::size_t size() const { return m_variables.size() + m_groups.size(); }

  /// Writes the words, none of which is below -2^53. False if one was too large to be exact.
  [[nodiscard]] bool write(const Box& box, std::span<std::int64_t> key) const;

 private:
  struct Term {
    expression::Operator op;
    const expression::Node* node;
  };
  /// The assigned terms of an integer sum, or the assigned factors of an integer product.
  using Group = std::vector<Term>;
  class Collector;

  /// Those that matter by their own value.
  std::vector<std::size_t> m_variables;
  std::vector<Group> m_groups;
};

}  // namespace portune::space
