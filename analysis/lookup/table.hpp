// One problem's look-up table. An exported header holds these arrays, and the runtime library
// keeps them in memory. Both answer through rule/, which is C for that reason.
#pragma once

#include <array>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "analysis/lookup/evidence.hpp"
#include "analysis/lookup/rule/choice.h"

namespace portune::analysis::lookup {

/// portune_rule_table describes the arrays. It can be moved, and not copied.
struct Table {
  Subject subject;
  /// One for each of `builds`.
  std::vector<Values> configurations;

  std::array<const char*, 2> compiler_options{};
  std::vector<portune_rule_device> devices;
  std::vector<portune_rule_span> views;
  std::vector<portune_rule_point> points;
  std::vector<portune_rule_candidate> candidates;
  std::vector<portune_rule_build> builds;
  std::vector<portune_rule_term> terms;
  Shape shapes;
  std::vector<const char*> shape_texts;
  /// What the arrays point to.
  std::vector<std::unique_ptr<const std::string>> texts;

  /// Sentences on what it cannot do.
  std::set<std::string> notes;

  /// It points into this table.
  [[nodiscard]] portune_rule_table rule() const;
};

/// The evidence must have a winner. Throws InputError if its conditions are damaged.
[[nodiscard]] Table table_of(const Evidence& evidence);

}  // namespace portune::analysis::lookup
