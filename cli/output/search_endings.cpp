#include "cli/output/search_endings.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/output/json_text.hpp"
#include "cli/output/standings_json.hpp"
#include "cli/output/standings_output.hpp"
#include "orchestrator/cluster/stop_signal.hpp"

namespace portune::cli {
namespace {

const char* cause_of_ending(const orchestrator::ClassProgress& progress, std::uint64_t space_size,
                            bool out_of_time) {
  if (progress.settled >= space_size) {
    return "exhausted";
  }
  if (!progress.reason_to_stop.empty()) {
    return "strategy";
  }
  if (progress.settled < progress.target || progress.stops_itself) {
    if (out_of_time) {
      return "time_limit";
    }
    if (orchestrator::stop_signal() != 0) {
      return "signal";
    }
    if (!progress.has_devices) {
      return "no_device";
    }
  }
  return "budget";
}

}  // namespace

std::vector<SearchEnding> endings_of(const orchestrator::SessionOutcome& outcome,
                                     std::uint64_t space_size) {
  std::vector<SearchEnding> endings;
  endings.reserve(outcome.classes.size());
  for (const orchestrator::ClassProgress& progress : outcome.classes) {
    endings.push_back({outcome.problem, progress.label, progress.settled, space_size,
                       cause_of_ending(progress, space_size, outcome.out_of_time),
                       progress.reason_to_stop});
  }
  return endings;
}

void print_tuned(const Run& run, std::span<const analysis::Standing> standings,
                 std::span<const SearchEnding> endings, bool json) {
  if (!json) {
    print_standings(run, standings, false);
    return;
  }
  Json document = standings_document(run, standings);
  Json& searches = document["searches"] = Json::array();
  for (const SearchEnding& ending : endings) {
    const ProblemRecord& problem = run.problems()[ending.problem];
    searches.push_back({{"problem", problem.name},
                        {"sizes", problem.sizes},
                        {"device", ending.device},
                        {"tried", ending.tried},
                        {"valid", ending.space_size},
                        {"stopped_by", ending.cause},
                        {"reason", ending.reason.empty() ? Json() : Json(ending.reason)}});
  }
  fmt::print("{}\n", json_text(document));
}

}  // namespace portune::cli
