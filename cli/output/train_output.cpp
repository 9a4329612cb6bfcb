#include "cli/output/train_output.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "analysis/prediction/traits.hpp"
#include "cli/output/json_text.hpp"
#include "cli/output/wording.hpp"

namespace portune::cli {
namespace {

struct TrainedOn {
  std::set<std::string> workloads;
  std::set<std::string> counters;
  std::vector<std::string> measured;
  std::vector<std::string> only_probed;

  explicit TrainedOn(const analysis::TrainingSet& training) {
    for (const analysis::Observation& observation : training.observations()) {
      workloads.insert(observation.workload);
      for (const auto& [name, value] : analysis::traits_of(observation).counters) {
        counters.insert(name);
      }
    }
    for (std::size_t device = 0; device < training.devices().size(); ++device) {
      (training.is_measured(device) ? measured : only_probed).push_back(training.labels()[device]);
    }
  }
};

std::string_view left_out_unit(const analysis::TrainingSet& training) {
  return training.application_count() > 1 ? "application" : "workload";
}

void print_accuracy(std::string_view name, const analysis::Accuracy& accuracy) {
  fmt::print("  {:<22}{:>8.3f}{:>8.3f}{:>13.3f}{:>8.3f}\n", name, accuracy.time_geometric_mean,
             accuracy.time_median, accuracy.split_geometric_mean, accuracy.split_median);
}

Json accuracy_json(const analysis::Accuracy& accuracy) {
  return {{"time_error_geometric_mean", accuracy.time_geometric_mean},
          {"time_error_median", accuracy.time_median},
          {"split_geometric_mean", accuracy.split_geometric_mean},
          {"split_median", accuracy.split_median}};
}

}  // namespace

void print_training_text(const TrainingReport& report,
                         const std::optional<analysis::Validation>& validation) {
  const analysis::TrainingSet& training = report.training;
  const TrainedOn data(training);
  fmt::print("{}: {} of {} on {}, with {}\n", report.path,
             so_many(data.workloads.size(), "workload"),
             so_many(training.application_count(), "application"),
             so_many(data.measured.size(), "device"), so_many(data.counters.size(), "counter"));
  if (!data.only_probed.empty()) {
    fmt::print("Known by their attributes alone: {}\n", fmt::join(data.only_probed, "; "));
  }
  if (!validation) {
    fmt::print(
        "Its error is unknown: that takes two workloads that ran on the same two devices.\n");
    return;
  }
  fmt::print("\nError with whole {}s left out, in {}, predicted from {}:\n\n",
             left_out_unit(training), so_many(validation->folds, "fold"),
             report.source ? training.labels()[*report.source]
                           : so_many(validation->sources, "device") + " each");
  fmt::print("  {:<22}{:>16}{:>21}\n", "", "time, off by x", "split, over ideal");
  fmt::print("  {:<22}{:>8}{:>8}{:>13}{:>8}\n", "", "geomean", "median", "geomean", "median");
  print_accuracy("model (time_ms)", validation->model);
  print_accuracy("model (median_ms)", validation->medians);
  print_accuracy("typical speeds", validation->typical_speed);
  print_accuracy("equal speeds", validation->equal_split);
  fmt::print("\nThe 80% intervals held {} of {}.\n", in_percent(validation->coverage),
             so_many(validation->predictions, "time"));
}

void print_training_json(const TrainingReport& report,
                         const std::optional<analysis::Validation>& validation) {
  const TrainedOn data(report.training);
  Json document = {{"path", report.path},
                   {"workloads", data.workloads.size()},
                   {"applications", report.training.application_count()},
                   {"devices", data.measured},
                   {"probed_devices", data.only_probed},
                   {"counters", data.counters},
                   {"validation", nullptr}};
  if (validation) {
    document["validation"] = {
        {"left_out", left_out_unit(report.training)},
        {"folds", validation->folds},
        {"source", report.source ? Json(report.training.labels()[*report.source]) : Json()},
        {"sources_per_fold", validation->sources},
        {"predictions", validation->predictions},
        {"coverage", validation->coverage},
        {"model", accuracy_json(validation->model)},
        {"medians", accuracy_json(validation->medians)},
        {"typical_speeds", accuracy_json(validation->typical_speed)},
        {"equal_speeds", accuracy_json(validation->equal_split)}};
  }
  fmt::print("{}\n", json_text(document));
}

}  // namespace portune::cli
