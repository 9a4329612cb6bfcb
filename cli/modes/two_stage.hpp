// What `train --two-stage` does, and `predict` with such a model.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "analysis/selection.hpp"
#include "cli/command.hpp"
#include "core/stored_model.hpp"

namespace portune::cli {

struct TwoStageTraining {
  bool is_wanted = false;
  std::vector<std::string> size_columns;
  std::vector<std::string> block_columns;

  void declare(Arguments& arguments);
  /// Throws InputError for flags that belong to the other kind of model.
  void check(bool has_device) const;
  /// Trains, hands the model to `save`, and prints its features and errors.
  void run(std::span<const std::string> paths, bool as_json,
           const std::function<void(StoredModel)>& save) const;
};

/// The launches that `predict` is asked about.
struct TwoStageQuery {
  /// A problem, recorded results, or a table without times.
  std::string data;
  std::vector<std::string> size_requests;
  std::vector<std::string> pins;
  analysis::Selection selection;
};

[[nodiscard]] bool has_two_stage_model(const ModelFile& file);

/// Returns CSV or JSON, and prints any warnings.
[[nodiscard]] std::string predict_two_stage(const ModelFile& file, const TwoStageQuery& query,
                                            bool as_json);

}  // namespace portune::cli
