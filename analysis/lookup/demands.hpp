// What each configuration demands of the sizes.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "analysis/lookup/evidence.hpp"
#include "analysis/lookup/term_pool.hpp"
#include "core/expression/expression.hpp"

namespace portune::analysis::lookup {

/// Terms that must all hold, ascending. There are none if any size will do.
using Demand = std::vector<Term>;

class Demands {
 public:
  /// Throws InputError for a condition that cannot be parsed.
  explicit Demands(const Subject& subject);

  /// A condition that cannot be translated is taken never to hold.
  [[nodiscard]] Demand of(const Values& configuration);
  /// By the conditions as they are written.
  [[nodiscard]] bool allow(const Values& configuration, const Shape& shape) const;
  [[nodiscard]] Term all_of(const Demand& demand);

  [[nodiscard]] const TermPool& pool() const { return m_pool; }
  /// Those found so far.
  [[nodiscard]] const std::set<std::string>& untranslated() const { return m_untranslated; }
  /// Whether a list of values could not be translated, and so was passed over.
  [[nodiscard]] bool has_skipped_values() const { return m_has_skipped_values; }

 private:
  /// An operand of a condition's outermost `and`, or all of it.
  struct Part {
    Expression condition;
    const expression::Node* tree = nullptr;
    bool lists_values = false;
    /// The positions of the parameters that it reads.
    std::vector<std::size_t> parameters;
    /// By their values.
    std::map<Values, Term> translations;
  };

  void add_parts(const Expression& condition, const expression::Node& tree, bool lists_values);
  Term term_of(Part& part, const Values& configuration);

  std::size_t m_parameter_count;
  std::vector<Part> m_parts;
  TermPool m_pool;
  std::set<std::string> m_untranslated;
  bool m_has_skipped_values = false;
};

}  // namespace portune::analysis::lookup
