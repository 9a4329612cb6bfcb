#include "orchestrator/split/tuned_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/changes.hpp"
#include "analysis/history.hpp"
#include "analysis/standings.hpp"
#include "core/sizes/sizes.hpp"

namespace portune::orchestrator {

TunedResults::TunedResults(Run run, std::string source, const TuningPlan& plan)
    : m_run(std::move(run)),
      m_source(std::move(source)),
      m_problem(plan.problem),
      m_allowed(plan.allowed),
      m_defaults(plan.search.default_configuration),
      m_versions(analysis::balance::versions_by_nearness(m_run, m_problem)) {}

ClassResults TunedResults::on(const DeviceRecord& device) const {
  const std::optional<ClassId> device_class = class_for(device);
  if (!device_class) {
    return {};
  }
  ClassResults results{.failed = ever_wrong(*device_class)};
  bool has_misfits = false;
  for (const Version& version : m_versions) {
    for (const Row row : ranked_rows(version.id, *device_class)) {
      Values values = configuration(row);
      if (m_run.status(row) != Status::ok) {
        results.failed.insert(std::move(values));
      } else if (!m_allowed.find(values)) {
        has_misfits = true;
      } else if (!results.failed.contains(values)) {
        results.valid.push_back({std::move(values), row, m_run.time_ms(row) * version.work});
      }
    }
    if (!results.valid.empty()) {
      add_caveats(version, results.caveats);
      break;
    }
  }
  if (results.valid.empty() && has_misfits) {
    results.caveats.push_back(fmt::format(
        "the configurations in {} are not in this job's space, which its code, sizes or arguments "
        "have changed; tune again",
        m_source));
  }
  if (const DeviceClass& tuned = m_run.classes()[*device_class]; tuned != device.device_class) {
    results.caveats.push_back(
        fmt::format("{} has changed since it was tuned ({})", tuned.model,
                    fmt::join(analysis::differences(tuned, device.device_class), "; ")));
  }
  return results;
}

bool TunedResults::has_same_size(Row row) const {
  return m_run.problems()[m_run.problem(row)].sizes == m_problem.sizes;
}

std::vector<analysis::Observation> TunedResults::observations() const {
  std::vector<analysis::Observation> found;
  for (const Version& version : m_versions) {
    if (!found.empty() && version.changes != m_versions.front().changes) {
      break;
    }
    std::ranges::move(
        analysis::winners_of(m_run, version.id, analysis::standings(m_run, version.id)),
        std::back_inserter(found));
  }
  return found;
}

std::optional<ClassId> TunedResults::class_for(const DeviceRecord& device) const {
  std::vector<ClassId> classes;
  for (const Version& version : m_versions) {
    std::ranges::copy(analysis::classes_of(m_run, version.id), std::back_inserter(classes));
  }
  // Hosts share names too often for a place to tell that another model is the same hardware.
  std::erase_if(classes,
                [&](ClassId id) { return m_run.classes()[id].model != device.device_class.model; });
  return analysis::predecessor(device, m_run, classes);
}

Values TunedResults::configuration(Row row) const {
  return *analysis::carried_over(m_run, row, m_problem.parameters, m_defaults);
}

/// At any size, unless the code has changed since.
std::set<Values> TunedResults::ever_wrong(ClassId device_class) const {
  std::set<Values> wrong;
  for (const Version& version : m_versions) {
    if (!version.changes.empty() && m_versions.front().changes.empty()) {
      break;
    }
    for (const Row row : analysis::current_rows(m_run, version.id, device_class)) {
      if (m_run.status(row) == Status::wrong_result) {
        wrong.insert(configuration(row));
      }
    }
  }
  return wrong;
}

/// Failures, the winner, the finalists, and the rest by time: one lucky sample overturns no race.
std::vector<Row> TunedResults::ranked_rows(ProblemId version, ClassId device_class) const {
  std::vector<Row> rows = analysis::current_rows(m_run, version, device_class);
  if (rows.empty()) {
    return rows;
  }
  const auto valid =
      std::ranges::partition(rows, [&](Row row) { return m_run.status(row) != Status::ok; });
  std::ranges::sort(valid, {}, [&](Row row) { return std::pair(m_run.time_ms(row), row); });
  const analysis::Standing standing = analysis::standing_on(m_run, version, device_class);
  std::vector<Row> leaders;
  if (standing.winner) {
    leaders.push_back(standing.winner->row);
  }
  for (const analysis::Timing& finalist : standing.finalists) {
    leaders.push_back(finalist.row);
  }
  rows.insert(valid.begin(), leaders.begin(), leaders.end());
  return rows;
}

void TunedResults::add_caveats(const Version& version, std::vector<std::string>& caveats) const {
  if (!version.changes.empty()) {
    caveats.push_back(fmt::format(
        "{} is stale, since these have changed: {}. Its configurations and times are used all the "
        "same; tune again to renew them",
        m_source, fmt::join(version.changes, ", ")));
  }
  const ProblemRecord& tuned = m_run.problems()[version.id];
  if (!tuned.sizes.empty() && tuned.sizes != m_problem.sizes) {
    caveats.push_back(fmt::format("the results are for {}; this job has {:.3g} times that work",
                                  assignments_of(tuned.sizes), version.work));
  }
}

}  // namespace portune::orchestrator
