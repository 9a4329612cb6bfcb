#include "cli/output/predict_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "cli/output/json_text.hpp"
#include "cli/output/messages.hpp"
#include "core/sizes/sizes.hpp"
#include "store/csv.hpp"

namespace portune::cli {
namespace {

/// In the order of Forecast::Basis.
constexpr std::array<std::string_view, 4> basis_names = {"measured", "scaled", "trained",
                                                         "attributes"};
constexpr std::size_t most_warning_lines = 20;

/// One workload at one size on one device.
struct PredictedRow {
  const std::string& workload;
  const analysis::Extent& extent;
  const std::string& device;
  const analysis::Forecast& forecast;
  const std::vector<std::string>& warnings;

  [[nodiscard]] bool knows_work() const { return extent.work && extent.work->amount > 0; }
  [[nodiscard]] double throughput() const {
    return (knows_work() ? extent.work->amount : 1) / (forecast.time_ms / 1e3);
  }
  [[nodiscard]] std::string throughput_unit() const {
    return (knows_work() ? extent.work->unit : "runs") + "/s";
  }
  [[nodiscard]] std::string_view basis() const {
    return basis_names.at(static_cast<std::size_t>(forecast.basis));
  }
};

std::vector<PredictedRow> predicted_rows(const Predictions& predictions) {
  std::vector<PredictedRow> rows;
  for (std::size_t i = 0; i < predictions.queries.size(); ++i) {
    const analysis::Query& query = predictions.queries[i];
    const analysis::Forecasts& answer = predictions.answers[i];
    for (std::size_t device = 0; device < answer.times.size(); ++device) {
      if (answer.times[device]) {
        rows.push_back({query.measured.front().workload, query.extent.value(),
                        predictions.devices[device], *answer.times[device], answer.warnings});
      }
    }
  }
  return rows;
}

void warn_of_unreachable(const Predictions& predictions) {
  for (std::size_t device = 0; device < predictions.devices.size(); ++device) {
    if (std::ranges::any_of(predictions.answers,
                            [&](const auto& answer) { return !answer.times[device]; })) {
      print_warning(
          fmt::format("{} lacks predictions, which take a probe of a device that has times",
                      predictions.devices[device]));
    }
  }
}

}  // namespace

std::string predictions_csv(const Predictions& predictions) {
  using store::text_cell;
  std::string csv =
      "workload,device,time_ms,low_ms,high_ms,throughput,throughput_unit,median_ms,basis,far,"
      "size\n";
  for (const PredictedRow& row : predicted_rows(predictions)) {
    csv += fmt::format("{},{},{:.7g},{:.7g},{:.7g},{:.7g},{},{:.7g},{},{},{}\n",
                       text_cell(row.workload), text_cell(row.device), row.forecast.time_ms,
                       row.forecast.low_ms, row.forecast.high_ms, row.throughput(),
                       text_cell(row.throughput_unit()), row.forecast.median_ms, row.basis(),
                       row.warnings.empty() ? 0 : 1, text_cell(assignments_of(row.extent.sizes)));
  }
  return csv;
}

std::string predictions_json(const Predictions& predictions) {
  Json rows = Json::array();
  for (const PredictedRow& row : predicted_rows(predictions)) {
    rows.push_back({{"workload", row.workload},
                    {"device", row.device},
                    {"time_ms", row.forecast.time_ms},
                    {"low_ms", row.forecast.low_ms},
                    {"high_ms", row.forecast.high_ms},
                    {"throughput", row.throughput()},
                    {"throughput_unit", row.throughput_unit()},
                    {"median_ms", row.forecast.median_ms},
                    {"basis", row.basis()},
                    {"far", !row.warnings.empty()},
                    {"size", row.extent.sizes},
                    {"overhead_ms", row.forecast.overhead_ms},
                    {"warnings", row.warnings},
                    // As other commands call them.
                    {"problem", row.workload},
                    {"sizes", row.extent.sizes}});
  }
  return json_text({{"predictions", std::move(rows)}}) + '\n';
}

void print_prediction_warnings(const Predictions& predictions) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < predictions.queries.size(); ++i) {
    for (const std::string& warning : predictions.answers[i].warnings) {
      if (++count <= most_warning_lines) {
        print_warning(
            fmt::format("{}: {}", predictions.queries[i].measured.front().workload, warning));
      }
    }
  }
  if (count > most_warning_lines) {
    print_warning(fmt::format("there are {} more, which --json lists", count - most_warning_lines));
  }
  warn_of_unreachable(predictions);
}

}  // namespace portune::cli
