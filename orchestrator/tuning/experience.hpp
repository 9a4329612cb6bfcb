// What a problem's other sizes have shown about its configurations. Here each variant of it counts
// as a size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "analysis/goal.hpp"
#include "core/results/run.hpp"
#include "core/sizes/variants.hpp"
#include "orchestrator/tuning/tuning_plan.hpp"

namespace portune::orchestrator {

/// How far apart their sizes and the values of their defining parameters are.
[[nodiscard]] double problem_distance(const ProblemRecord& one, const ProblemRecord& other);

class Experience {
 public:
  /// `run` must outlive it.
  Experience(const Run& run, analysis::Goal goal);

  /// Takes in the results of one version, in place of any that it had for that size.
  void learn(ProblemId problem);

  /// What has run at other sizes, most promising first: each is the one that adds most to
  /// those before it, and sizes near the plan's count for more. None was ever wrong. A class with
  /// no results of its own gets those of the others.
  [[nodiscard]] std::vector<Values> favourites(const DeviceClass& device_class,
                                               const TuningPlan& plan, std::size_t count) const;
  /// On any class.
  [[nodiscard]] std::vector<Values> tried_at(const TuningPlan& plan) const;
  /// Whether some size got its first result after this one got its last, or this one has none.
  [[nodiscard]] bool has_news_for(const ProblemRecord& problem) const;
  /// The versions that it has learnt from.
  [[nodiscard]] std::vector<ProblemId> teachers() const;

 private:
  using Place = std::pair<std::map<std::string, std::int64_t>, Variant>;

  struct Showing {
    ClassId device_class = 0;
    /// A position in `m_configurations`.
    std::size_t configuration = 0;
    /// Its efficiency on its class at that size; 0 for a failure.
    double merit = 0;
  };

  struct Lesson {
    ProblemId problem = 0;
    Row first_row = 0;
    Row last_row = 0;
    std::vector<Showing> showings;
  };

  [[nodiscard]] static Place place_of(const ProblemRecord& problem);
  [[nodiscard]] std::size_t number_of(Values configuration);

  const Run* m_run;
  analysis::Goal m_goal;
  /// The defining parameters are blank, so that all variants share them.
  std::vector<Values> m_configurations;
  std::map<Values, std::size_t> m_numbers;
  std::set<std::size_t> m_ever_wrong;
  std::map<Place, Lesson> m_lessons;
};

}  // namespace portune::orchestrator
