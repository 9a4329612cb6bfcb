#include "cli/output/replay_output.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/output/json_text.hpp"
#include "cli/output/messages.hpp"
#include "cli/output/standings_output.hpp"
#include "cli/output/wording.hpp"

namespace portune::cli {
namespace {

using orchestrator::Replayed;
using orchestrator::ReplayOptions;
using orchestrator::ReplaySeries;

Json search_json(const ReplaySeries& series, std::size_t number, const ReplayOptions& options) {
  const Replayed& search = series.searches[number];
  Json entry = {{"table", series.file.path}, {"seed", options.search.seed + number},
                {"rows", search.rows},       {"score", search.score},
                {"problem", series.problem}, {"device", series.device}};
  if (!options.search.goal.is_plain()) {
    entry["best_row"] = search.best ? Json(*search.best) : Json();
  }
  if (series.reads_energy) {
    entry["readings"] = search.readings;
  }
  if (options.settings.recorded_costs) {
    entry["elapsed_s"] = search.elapsed.count();
  }
  if (!search.reason_to_stop.empty()) {
    entry["stopped"] = search.reason_to_stop;
  }
  return entry;
}

}  // namespace

void print_series(const ReplaySeries& series, const ReplayOptions& options) {
  print_notes(series.notes);
  Seconds deciding{};
  std::size_t evaluations = 0;
  std::size_t readings = 0;
  for (const Replayed& search : series.searches) {
    deciding += search.deciding;
    evaluations += search.rows.size();
    readings += search.readings;
  }
  const bool has_priors = series.prior_count > 0 || options.transfer;
  print_progress(fmt::format(
      "{} on {}: {:.4f} of the optimum after {}{}{}; {} a proposal\n", series.problem,
      series.device, series.score, so_many(evaluations / options.seeds, "evaluation"),
      series.reads_energy ? " with " + so_many(readings / options.seeds, "reading") : "",
      has_priors ? " and " + so_many(series.prior_count, "prior table") : "",
      to_text(deciding / static_cast<double>(evaluations))));
  if (series.nearest_miss) {
    print_note("nothing in the table meets the limits; the nearest is " +
               miss_text(series.file.run, options.search.goal, *series.nearest_miss));
  }
}

std::string replay_json(std::span<const ReplaySeries> all, const ReplayOptions& options) {
  Json runs = Json::array();
  double score = 0;
  for (const ReplaySeries& series : all) {
    for (std::size_t number = 0; number < series.searches.size(); ++number) {
      runs.push_back(search_json(series, number, options));
    }
    score += series.score / static_cast<double>(all.size());
  }
  return json_text(Json{{"runs", runs}, {"score", score}}, -1) + '\n';
}

}  // namespace portune::cli
