// What a model from `train --shapes` picks for a problem at the sizes that are asked about.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/shapes/model.hpp"
#include "worker/problems/problem_request.hpp"

namespace portune::orchestrator {

struct PickRequest {
  /// Its sizes may be a list.
  worker::ProblemRequest problem;
  /// The `--set` arguments.
  std::vector<std::string> pins;
  std::optional<std::string> device;
  /// As in "compute_units=108,local_bytes=49152".
  std::optional<std::string> hardware;
};

struct ShapePick {
  std::string device;
  analysis::shapes::Shape shape;
  /// Empty if nothing may be picked.
  Values configuration;
  std::vector<std::string> inactive;
  bool is_far = false;
};

struct ShapePicks {
  /// For each size, one for each device.
  std::vector<ShapePick> picks;
  std::vector<std::string> warnings;
};

/// `path` is the model's file. Throws InputError if it is of another problem, or for a bad flag.
[[nodiscard]] ShapePicks pick_for_shapes(const analysis::shapes::Model& model,
                                         const std::string& path, const PickRequest& request);

}  // namespace portune::orchestrator
