// What `predict` does with a model from `train --shapes`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/stored_model.hpp"
#include "worker/problem_request.hpp"

namespace portune::cli {

struct ShapeQuery {
  /// Its sizes may be a list.
  worker::ProblemRequest problem;
  /// The `--set` arguments.
  std::vector<std::string> pins;
  std::optional<std::string> device;
  /// As in "compute_units=108,local_bytes=49152".
  std::optional<std::string> hardware;
};

struct ShapeAnswer {
  /// CSV or JSON.
  std::string text;
  /// Whether every size has a pick on every device.
  bool is_complete = true;
};

[[nodiscard]] bool has_shape_model(const ModelFile& file);

/// Prints any warnings.
[[nodiscard]] ShapeAnswer predict_shapes(const ModelFile& file, const ShapeQuery& query,
                                         bool as_json);

}  // namespace portune::cli
