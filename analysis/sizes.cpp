#include "analysis/sizes.hpp"

#include <algorithm>
#include <map>

#include "analysis/changes.hpp"
#include "analysis/versions.hpp"
#include "core/results/session_terms.hpp"
#include "core/sizes/sizes.hpp"

namespace portune::analysis {

bool is_same_code(const ProblemRecord& one, const ProblemRecord& other) {
  return one.name == other.name && one.parameters == other.parameters &&
         changes_besides_size(one, other).empty();
}

std::vector<SessionId> sessions_by_size(const Run& run, std::string_view name) {
  const std::optional<ProblemId> current = current_version(run, name);
  std::map<std::map<std::string, std::int64_t>, std::size_t> positions;
  std::vector<SessionId> latest;
  for (SessionId session = 0; current && session < run.sessions().size(); ++session) {
    const ProblemRecord& version = run.problems()[run.sessions()[session].problem];
    if (is_same_code(version, run.problems()[*current])) {
      const std::size_t position =
          positions.try_emplace(version.sizes, latest.size()).first->second;
      latest.resize(positions.size());
      latest[position] = session;
    }
  }
  return latest;
}

bool has_many_sizes(const Run& run, std::string_view name) {
  const std::optional<ProblemId> current = current_version(run, name);
  return current &&
         std::any_of(run.sessions().rbegin(), run.sessions().rend(), [&](const auto& session) {
           return is_one_of_many(session) &&
                  is_same_code(run.problems()[session.problem], run.problems()[*current]);
         });
}

std::optional<ProblemId> counterpart(const Run& run, const ProblemRecord& problem) {
  if (!has_many_sizes(run, problem.name)) {
    return current_version(run, problem.name);
  }
  for (const SessionId session : sessions_by_size(run, problem.name)) {
    if (const ProblemId id = run.sessions()[session].problem;
        run.problems()[id].sizes == problem.sizes) {
      return id;
    }
  }
  return std::nullopt;
}

std::string problem_label(const Run& run, ProblemId problem) {
  const ProblemRecord& record = run.problems()[problem];
  return !record.sizes.empty() && has_many_sizes(run, record.name)
             ? record.name + " at " + assignments_of(record.sizes)
             : record.name;
}

}  // namespace portune::analysis
