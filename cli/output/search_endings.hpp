// Why each search of a `tune` ended.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/standings.hpp"
#include "orchestrator/tuning/session.hpp"

namespace portune::cli {

struct SearchEnding {
  ProblemId problem = 0;
  std::string device;
  /// Stored results included.
  std::uint64_t tried = 0;
  std::uint64_t space_size = 0;
  /// One of the words that docs/search.md lists.
  std::string cause;
  /// The strategy's own words, if it is the cause.
  std::string reason;
};

/// One for each class.
[[nodiscard]] std::vector<SearchEnding> endings_of(const orchestrator::SessionOutcome& outcome,
                                                   std::uint64_t space_size);

/// As `print_standings`, but JSON has the endings too.
void print_tuned(const Run& run, std::span<const analysis::Standing> standings,
                 std::span<const SearchEnding> endings, bool json);

}  // namespace portune::cli
