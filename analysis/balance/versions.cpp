#include "analysis/balance/versions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/changes.hpp"

namespace portune::analysis::balance {

double size_distance(const Sizes& tuned, const Sizes& now) {
  const auto magnitude = [](std::int64_t size) {
    return std::log1p(std::abs(static_cast<double>(size)));
  };
  double distance = 0;
  for (const auto& [name, size] : now) {
    const auto other = tuned.find(name);
    distance += std::abs(magnitude(size) - magnitude(other != tuned.end() ? other->second : 0));
  }
  return distance;
}

std::vector<TunedVersion> versions_by_nearness(const Run& run, const ProblemRecord& job) {
  std::vector<TunedVersion> versions;
  for (auto session = run.sessions().rbegin(); session != run.sessions().rend(); ++session) {
    const ProblemRecord& tuned = run.problems()[session->problem];
    if (tuned.name == job.name &&
        std::ranges::count(versions, session->problem, &TunedVersion::id) == 0) {
      versions.push_back({session->problem, changes_besides_size(tuned, job),
                          work_ratio(tuned, job.sizes, job.work)});
    }
  }
  std::ranges::stable_sort(versions, {}, [&](const TunedVersion& version) {
    return std::pair(!version.changes.empty(),
                     size_distance(run.problems()[version.id].sizes, job.sizes));
  });
  return versions;
}

}  // namespace portune::analysis::balance
