// What `predict` asks a portability model, from results and the sizes that are wanted.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/prediction/portability_model.hpp"
#include "analysis/selection.hpp"

namespace portune::orchestrator {

struct TimesRequest {
  /// The file that the results are from.
  std::string data;
  analysis::Selection selection;
  /// The `--size` arguments. Without any, each size that was measured is wanted.
  std::vector<std::string> sizes;
  /// The problem that was measured, to ask for its sizes and its work.
  std::optional<std::string> workload;
};

/// Each with its extent. Throws InputError for a size or a workload that does not suit the run.
[[nodiscard]] std::vector<analysis::Query> queries_in(const Run& run, const TimesRequest& request);

/// Gives counters the model's names where they differ only in case and punctuation. Returns a
/// warning if even then the model knows none.
[[nodiscard]] std::optional<std::string> match_counters(std::span<analysis::Query> queries,
                                                        const analysis::PortabilityModel& model);

}  // namespace portune::orchestrator
