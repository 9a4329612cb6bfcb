#include "analysis/versions.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include "analysis/changes.hpp"
#include "analysis/sizes.hpp"
#include "core/sizes/variants.hpp"

namespace portune::analysis {
namespace {

const ProblemRecord& problem_of_session(const Run& run, SessionId session) {
  return run.problems()[run.sessions()[session].problem];
}

std::vector<SessionId> latest_under_each_name(const Run& run) {
  std::map<std::string_view, std::size_t> positions;
  std::vector<SessionId> latest;
  for (SessionId session = 0; session < run.sessions().size(); ++session) {
    const std::string& name = problem_of_session(run, session).name;
    const std::size_t position = positions.try_emplace(name, latest.size()).first->second;
    latest.resize(positions.size());
    latest[position] = session;
  }
  return latest;
}

/// Drops the variants whose file has been tuned with other code since.
std::vector<SessionId> without_stale_variants(const Run& run, std::vector<SessionId> sessions) {
  std::map<std::string, SessionId> newest;
  for (const SessionId id : sessions) {
    SessionId& of_family = newest[family_name(problem_of_session(run, id))];
    of_family = std::max(of_family, id);
  }
  std::erase_if(sessions, [&](SessionId id) {
    const ProblemRecord& problem = problem_of_session(run, id);
    return !changes_besides_size(problem, problem_of_session(run, newest.at(family_name(problem))))
                .empty();
  });
  return sessions;
}

}  // namespace

std::vector<ProblemId> current_versions(const Run& run) {
  std::vector<ProblemId> all;
  for (const SessionId latest : without_stale_variants(run, latest_under_each_name(run))) {
    const std::string& name = problem_of_session(run, latest).name;
    for (const SessionId session :
         has_many_sizes(run, name) ? sessions_by_size(run, name) : std::vector{latest}) {
      all.push_back(run.sessions()[session].problem);
    }
  }
  return all;
}

std::optional<ProblemId> current_version(const Run& run, std::string_view name) {
  const auto latest = std::find_if(
      run.sessions().rbegin(), run.sessions().rend(),
      [&](const SessionRecord& session) { return run.problems()[session.problem].name == name; });
  return latest == run.sessions().rend() ? std::nullopt : std::optional(latest->problem);
}

SessionId latest_session_id(const Run& run, ProblemId problem) {
  const auto latest = std::ranges::find(run.sessions().rbegin(), run.sessions().rend(), problem,
                                        &SessionRecord::problem);
  return static_cast<SessionId>(std::distance(latest, run.sessions().rend()) - 1);
}

const SessionRecord& latest_session(const Run& run, ProblemId problem) {
  return run.sessions()[latest_session_id(run, problem)];
}

std::optional<ClassId> find_class(const Run& run, const DeviceClass& device_class) {
  const auto found = std::ranges::find(run.classes(), device_class);
  return found != run.classes().end()
             ? std::optional(static_cast<ClassId>(found - run.classes().begin()))
             : std::nullopt;
}

std::vector<ClassId> classes_of(const Run& run, ProblemId problem) {
  std::set<ClassId> classes;
  const auto note = [&](DeviceId device) { classes.insert(run.class_of(device)); };
  for (const SessionRecord& session : run.sessions()) {
    if (session.problem == problem) {
      std::ranges::for_each(session.devices, note);
    }
  }
  std::ranges::for_each(run.results(problem).device, note);
  return {classes.begin(), classes.end()};
}

}  // namespace portune::analysis
