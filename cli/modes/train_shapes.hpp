// What `train --shapes` does.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "core/stored_model.hpp"

namespace portune::cli {

struct ShapeTraining {
  bool is_wanted = false;
  std::optional<std::string> problem;
  std::vector<std::string> test_paths;

  void declare(Arguments& arguments);
  /// Throws InputError if its flags stand without it, or it stands with those of another model.
  void check(bool has_other_flags) const;
  /// Trains, hands the model to `save`, and prints how well it picks for held-out shapes.
  void run(std::span<const std::string> paths, bool as_json,
           const std::function<void(StoredModel)>& save) const;
};

}  // namespace portune::cli
