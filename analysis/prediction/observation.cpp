#include "analysis/prediction/observation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <set>
#include <string_view>
#include <utility>

#include "analysis/changes.hpp"
#include "analysis/history.hpp"
#include "analysis/standings.hpp"
#include "core/results/class_labels.hpp"
#include "core/results/counter_columns.hpp"
#include "core/results/imported.hpp"
#include "core/sizes/variants.hpp"
#include "core/support/statistics.hpp"
#include "core/support/wire.hpp"

namespace portune::analysis {
namespace {

/// Their names hold applications, where the first part of another name is one.
constexpr std::array<std::string_view, 2> suite_prefixes = {"rodinia/", "synthetic/"};
constexpr const char* size_column = "size";

const std::string& workload_name(const ProblemRecord& problem) {
  return is_imported(problem) ? problem.identity.at(imported) : problem.name;
}

std::string application_named_by(const std::string& workload) {
  std::size_t start = 0;
  for (const std::string_view suite : suite_prefixes) {
    start = workload.starts_with(suite) ? suite.size() : start;
  }
  return workload.substr(0, workload.find('/', start));
}

Observation bare_observation(const Run& run, Row row, std::vector<Counter> counters) {
  const ProblemRecord& problem = run.problems()[run.problem(row)];
  return {
      .workload = workload_name(problem),
      .application = application_named_by(family_name(workload_name(problem), problem.identity)),
      .extent = {problem.sizes, problem.work},
      .device = run.classes()[run.class_of(run.device(row))],
      .time_ms = run.time_ms(row),
      .counters = std::move(counters)};
}

/// Equal for the observations of one workload at one size on one class.
std::string subject_of(const Observation& observation) {
  return wire::encode(observation.workload) + wire::encode(observation.extent.sizes) +
         wire::encode(observation.device);
}

Observation median_observation(std::span<const Observation> repeats) {
  Observation middle = repeats.back();
  middle.counters.clear();
  std::vector<double> times;
  std::map<std::string, std::vector<double>> values;
  for (const Observation& repeat : repeats) {
    times.push_back(repeat.time_ms);
    for (const Counter& counter : repeat.counters) {
      if (!values.contains(counter.name)) {
        middle.counters.push_back(counter);
      }
      values[counter.name].push_back(counter.value);
    }
  }
  middle.time_ms = median(times);
  for (Counter& counter : middle.counters) {
    counter.value = median(values[counter.name]);
  }
  return middle;
}

/// Calls `reduce` with those of each subject, in the order in which the subjects first appear.
template <class Reduce>
std::vector<Observation> one_per_subject(std::vector<Observation> observations, Reduce reduce) {
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<Observation>> groups;
  for (Observation& observation : observations) {
    const std::size_t place =
        places.try_emplace(subject_of(observation), places.size()).first->second;
    groups.resize(places.size());
    groups[place].push_back(std::move(observation));
  }
  std::vector<Observation> reduced(groups.size());
  std::ranges::transform(groups, reduced.begin(), reduce);
  return reduced;
}

Observation foreign_observation(const Run& run, Row row,
                                std::span<const std::string> size_columns) {
  const ProblemRecord& problem = run.problems()[run.problem(row)];
  Observation observation = bare_observation(
      run, row, counters_at(run.results(run.problem(row)).counters, run.index_in_table(row)));
  const Values configuration = run.configuration(row);
  for (std::size_t i = 0; i < configuration.size(); ++i) {
    const auto* whole = std::get_if<std::int64_t>(&configuration[i]);
    const auto* text = std::get_if<std::string>(&configuration[i]);
    if (problem.parameters[i] == application_column && text != nullptr && !text->empty()) {
      observation.application = *text;
    } else if (whole != nullptr && std::ranges::count(size_columns, problem.parameters[i]) > 0) {
      observation.extent.sizes[problem.parameters[i]] = *whole;
    }
  }
  for (const std::string& name : size_columns) {
    constexpr double most_size = 9e18;
    if (const double size = value_of(observation.counters, name).value_or(0);
        size >= 1 && size < most_size && size == std::floor(size)) {
      observation.extent.sizes[name] = std::llround(size);
    }
  }
  return observation;
}

/// What the column `size` holds if that is no count, as "large" and 0.5 are not. Otherwise empty.
std::string size_label(const Run& run, Row row, const Observation& observation) {
  if (observation.extent.sizes.contains(size_column)) {
    return "";
  }
  const std::vector<std::string>& parameters = run.problems()[run.problem(row)].parameters;
  if (const auto found = std::ranges::find(parameters, size_column); found != parameters.end()) {
    return portune::to_text(
        run.configuration(row)[static_cast<std::size_t>(found - parameters.begin())]);
  }
  const std::optional<double> size = value_of(observation.counters, size_column);
  return size ? portune::to_text(Value(*size)) : "";
}

/// Nothing can be scaled by such labels, so each is a workload of its own, as "fft/large". A
/// workload at one size keeps its name.
void name_by_size_labels(const Run& run, std::map<Row, Observation>& observations) {
  std::map<Row, std::string> labels;
  std::set<std::string> distinct;
  for (const auto& [row, observation] : observations) {
    distinct.insert(labels[row] = size_label(run, row, observation));
  }
  for (auto& [row, observation] : observations) {
    if (distinct.size() > 1 && !labels[row].empty()) {
      observation.workload += '/' + labels[row];
    }
  }
}

/// The fastest configuration is picked among medians, so that one lucky repeat cannot win.
std::vector<Observation> foreign_winners(const Run& run, ProblemId problem,
                                         std::span<const std::string> size_columns) {
  const ResultTable& table = run.results(problem);
  std::map<Row, Observation> valid;
  for (const Row row : table.row) {
    if (run.status(row) == Status::ok) {
      valid.emplace(row, foreign_observation(run, row, size_columns));
    }
  }
  name_by_size_labels(run, valid);
  std::map<std::string, std::vector<Observation>> by_configuration;
  std::set<std::string> wrong;
  for (const Row row : table.row) {
    const std::string key =
        wire::encode(run.configuration(row)) + wire::encode(run.class_of(run.device(row)));
    if (run.status(row) == Status::ok) {
      by_configuration[key].push_back(std::move(valid.at(row)));
    } else if (run.status(row) == Status::wrong_result) {
      wrong.insert(key);
    }
  }
  std::vector<Observation> medians;
  for (auto& [key, repeats] : by_configuration) {
    if (!wrong.contains(key)) {
      std::ranges::move(without_repeats(std::move(repeats)), std::back_inserter(medians));
    }
  }
  return one_per_subject(std::move(medians), [](const std::vector<Observation>& rivals) {
    return *std::ranges::min_element(rivals, {}, &Observation::time_ms);
  });
}

/// Other sizes are other versions of a problem. Those of its present code still hold.
std::vector<Observation> own_winners(const Run& run, ProblemId current) {
  const ProblemRecord& latest = run.problems()[current];
  std::vector<ProblemId> versions;
  for (const SessionRecord& session : run.sessions()) {
    const ProblemRecord& version = run.problems()[session.problem];
    if (version.name == latest.name && !is_imported(version) &&
        changes_besides_size(version, latest).empty()) {
      std::erase(versions, session.problem);
      versions.push_back(session.problem);
    }
  }
  std::vector<Observation> winners;
  for (const ProblemId version : versions) {
    std::ranges::move(winners_of(run, version, standings(run, version, Goal())),
                      std::back_inserter(winners));
  }
  return one_per_subject(std::move(winners),
                         [](const std::vector<Observation>& by_age) { return by_age.back(); });
}

}  // namespace

std::vector<Observation> winners_of(const Run& run, ProblemId version,
                                    std::span<const Standing> standings) {
  const CumulativeResults results(run, version);
  std::vector<Observation> winners;
  for (const Standing& standing : standings) {
    if (const auto& winner = standing.winner; winner && winner->time_ms > 0) {
      winners.push_back(bare_observation(run, winner->row, results.at(winner->row).counters));
      winners.back().time_ms = winner->time_ms;
    }
  }
  return winners;
}

std::vector<Observation> observations_in(const Run& run, const Selection& selection,
                                         std::vector<std::string> size_columns) {
  size_columns.emplace_back(size_column);
  std::map<ProblemId, std::vector<DeviceClass>> chosen;
  for (const ProblemOnClass& scope : select(run, selection)) {
    chosen[scope.problem].push_back(run.classes()[scope.device_class]);
  }
  std::vector<Observation> observations;
  std::set<std::string_view> names;
  for (const auto& [problem, classes] : chosen) {
    // One of a problem's sizes brings all the others.
    if (!names.insert(run.problems()[problem].name).second) {
      continue;
    }
    for (Observation& winner : is_imported(run.problems()[problem])
                                   ? foreign_winners(run, problem, size_columns)
                                   : own_winners(run, problem)) {
      if (!selection.device || std::ranges::count(classes, winner.device) > 0) {
        observations.push_back(std::move(winner));
      }
    }
  }
  return observations;
}

std::vector<Observation> without_repeats(std::vector<Observation> observations) {
  return one_per_subject(std::move(observations), median_observation);
}

std::vector<DeviceProfile> profiles_in(const Run& run) {
  std::vector<DeviceProfile> profiles;
  for (ClassId id = 0; id < run.classes().size(); ++id) {
    const std::span<const Counter> attributes = run.attributes_of(id);
    profiles.push_back({run.classes()[id], {attributes.begin(), attributes.end()}});
  }
  return profiles;
}

std::vector<std::string> labels_of(std::span<const DeviceProfile> profiles) {
  std::vector<DeviceClass> classes(profiles.size());
  std::ranges::transform(profiles, classes.begin(), &DeviceProfile::device_class);
  return class_labels(classes);
}

}  // namespace portune::analysis
