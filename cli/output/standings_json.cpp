#include "cli/output/standings_json.hpp"

#include <nlohmann/json.hpp>

#include "analysis/failures.hpp"
#include "analysis/front.hpp"
#include "analysis/history.hpp"
#include "analysis/inactive.hpp"
#include "analysis/stage_times.hpp"
#include "cli/output/json_text.hpp"
#include "core/results/class_labels.hpp"
#include "core/sizes/variants.hpp"

namespace portune::cli {
namespace {

using analysis::InactiveParameters;
using analysis::Standing;
using analysis::Timing;

Json timing_json(const Run& run, const InactiveParameters& rules,
                 const std::optional<Timing>& timing) {
  if (!timing) {
    return {};
  }
  const std::vector<std::string>& names = run.problems()[run.problem(timing->row)].parameters;
  Json json = {{"configuration", configuration_json(names, run.configuration(timing->row))},
               {"time_ms", timing->time_ms},
               {"interval_ms", interval_json(timing->interval_ms)},
               {"samples", run.samples_ms(timing->row).size()}};
  mark_inactive(json, rules.names_in(timing->row));
  for (const auto& [metric, value] : timing->figures) {
    json.emplace(metric, value);
  }
  json["objective_interval"] = interval_json(timing->objective_interval);
  for (const auto& [stage, time_ms] : analysis::stage_times(run, timing->row)) {
    json["launches_ms"][stage] = time_ms;
  }
  return json;
}

Json front_json(const Run& run, const InactiveParameters& rules, const Standing& standing) {
  Json front = Json::array();
  for (const Timing& timing : analysis::pareto_front(standing.metered)) {
    front.push_back(timing_json(run, rules, timing));
    front.back()["meets_limits"] = standing.goal.allows(timing.figures);
  }
  return front;
}

Json class_json(const DeviceClass& device) {
  return {{"model", device.model},
          {"kind", device_kind_names.at(static_cast<std::size_t>(device.kind))},
          {"backend", device.backend},
          {"runtime", device.runtime},
          {"driver", device.driver},
          {"compute_units", device.compute_units},
          {"power_limit_w", device.power_limit_w}};
}

Json throughput_json(const std::optional<Work>& work, const std::optional<Timing>& timing) {
  if (!work || !timing) {
    return {};
  }
  const double seconds = timing->time_ms / 1e3;
  return {{"unit", work->unit},
          {"per_s", work->amount / seconds},
          {"bytes_per_s", work->bytes / seconds},
          {"operations_per_s", work->operations / seconds}};
}

Json counts_json(const Standing& standing) {
  Json counts;
  for (std::size_t status = 0; status < status_count; ++status) {
    counts[std::string(to_text(static_cast<Status>(status)))] = standing.counts.at(status);
  }
  return counts;
}

/// The typed values of the parameters that define the problem.
Json variant_json(const Run& run, ProblemId id) {
  const ProblemRecord& problem = run.problems()[id];
  const Variant variant = variant_in(problem.identity);
  const Values& values = analysis::latest_session(run, id).default_configuration;
  Json json = Json::object();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (variant.contains(problem.parameters[i])) {
      std::visit([&](const auto& value) { json[problem.parameters[i]] = value; }, values[i]);
    }
  }
  return json;
}

Json standing_json(const Run& run, const Standing& standing, const std::string& label) {
  const ProblemRecord& problem = run.problems()[standing.problem];
  const InactiveParameters rules(run, standing.problem);
  Json finalists = Json::array();
  for (const Timing& finalist : standing.finalists) {
    finalists.push_back(timing_json(run, rules, finalist));
  }
  const std::string failure =
      standing.winner || standing.nearest_miss
          ? ""
          : analysis::common_failure(run, standing.problem, standing.device_class);
  return {{"problem", problem.name},
          {"sizes", problem.sizes},
          {"defining", variant_json(run, standing.problem)},
          {"device", label},
          {"device_class", class_json(run.classes()[standing.device_class])},
          {"winner", timing_json(run, rules, standing.winner)},
          {"throughput", throughput_json(problem.work, standing.winner)},
          {"confirmed", standing.confirmed},
          {"default", timing_json(run, rules, standing.default_timing)},
          {"default_status",
           standing.default_status ? Json(to_text(*standing.default_status)) : Json()},
          {"gain", standing.gain ? Json(standing.gain->factor) : Json()},
          {"gain_interval", standing.gain ? interval_json(standing.gain->interval) : Json()},
          {"finalists", finalists},
          {"verified_against", standing.verified_against},
          {"counts", counts_json(standing)},
          {"common_failure", failure.empty() ? Json() : Json(failure)},
          {"how_to_apply", standing.how_to_apply ? Json(*standing.how_to_apply) : Json()},
          {"objective", standing.goal.objective()},
          {"maximize", standing.goal.maximises()},
          {"limits", standing.goal.limit_texts()},
          {"nearest_miss", timing_json(run, rules, standing.nearest_miss)},
          {"metered", standing.metered.size()},
          {"pareto_front", front_json(run, rules, standing)}};
}

}  // namespace

Json interval_json(const std::optional<Interval>& interval) {
  return interval ? Json::array({interval->low, interval->high}) : Json();
}

Json configuration_json(std::span<const std::string> names, const Values& values) {
  Json configuration = Json::object();
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::visit([&](const auto& value) { configuration[names[i]] = value; }, values[i]);
  }
  return configuration;
}

void mark_inactive(Json& entry, const std::vector<std::string>& parameters) {
  if (!parameters.empty()) {
    entry["inactive"] = parameters;
  }
}

Json standings_document(const Run& run, std::span<const Standing> standings) {
  const std::vector<std::string> labels = class_labels(run.classes());
  Json entries = Json::array();
  for (const Standing& standing : standings) {
    entries.push_back(standing_json(run, standing, labels[standing.device_class]));
  }
  return {{"standings", entries}};
}

std::string standings_json(const Run& run, std::span<const Standing> standings) {
  return json_text(standings_document(run, standings));
}

}  // namespace portune::cli
