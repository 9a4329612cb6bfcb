// What is known of one problem on each class of device, by measurement or by a model.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/balance/costs.hpp"

namespace portune::runtime {

namespace balance = analysis::balance;

struct DeviceCosts {
  std::vector<balance::Costs> each;
  /// A model's, on how the job is far from what it has seen.
  std::vector<std::string> warnings;
};

class Knowledge {
 public:
  Knowledge() = default;
  Knowledge(const Knowledge&) = delete;
  Knowledge& operator=(const Knowledge&) = delete;
  virtual ~Knowledge() = default;

  [[nodiscard]] virtual const balance::Sizes& latest_sizes() const = 0;

  /// The fastest measured run among those nearest to these sizes.
  [[nodiscard]] virtual analysis::Observation reference(const balance::Sizes& sizes) const = 0;

  /// For each of `devices`, the costs of a job with `sizes`, which is `scale` times `reference`.
  /// Throws InputError for a name that fits no class, or several.
  [[nodiscard]] virtual DeviceCosts costs(std::span<const std::string> devices,
                                          const analysis::Observation& reference,
                                          const balance::Sizes& sizes,
                                          const balance::Scale& scale) const = 0;
};

// These throw InputError, naming the file. An empty `problem` stands for the only one.

/// From tuning results, or from a model that was trained on the problem.
[[nodiscard]] std::unique_ptr<Knowledge> open_knowledge(const std::filesystem::path& path,
                                                        std::string_view problem);

[[nodiscard]] std::unique_ptr<Knowledge> predict_knowledge(
    const std::filesystem::path& model_path, const std::filesystem::path& results_path,
    std::string_view problem);

/// `latest` with the values of `changes`. Throws InputError for a name that it lacks.
[[nodiscard]] balance::Sizes resized(balance::Sizes latest, const balance::Sizes& changes);

}  // namespace portune::runtime
