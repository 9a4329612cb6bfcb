// One problem's turn on the cluster. `tune` has one, and `bench` has many.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "orchestrator/tuning/campaign.hpp"
#include "orchestrator/tuning/deadlines.hpp"

namespace portune::orchestrator {

struct Agenda {
  enum class Kind : std::uint8_t { search, heat, recheck };

  Kind kind = Kind::search;
  /// For each of `classes_in` the fleet: what its search starts with, or who runs in its heat.
  /// May be empty for a search.
  std::vector<std::vector<Values>> entrants;
  /// Likewise: a flag for each point of the plan's space, set if the search is to leave it out.
  /// Either level may be empty.
  std::vector<std::vector<bool>> excluded;
  /// The devices of a class take turns at heats by this number.
  std::size_t turn = 0;
  std::optional<Deadlines> deadlines;
  /// If so, it goes on from a search that the user has been told of.
  bool is_sequel = false;
  /// If so, the run has got beyond where its last writer died, so nothing needs watching.
  bool is_past_danger = false;
  /// If so, the workers are dismissed. Otherwise they have a recess.
  bool is_last = false;
};

struct SessionOutcome {
  ProblemId problem = 0;
  /// This session's results begin here.
  Row first_row = 0;
  std::vector<ClassProgress> classes;
  bool out_of_time = false;
  /// With TuningPlan::alone: file names and contents for each of `classes`.
  std::map<std::size_t, std::map<std::string, std::string>> kept;

  /// Wall time, in the order in which it was spent.
  Seconds starting{};
  Seconds searching{};
  Seconds racing{};
  Seconds ending{};
};

/// Returns, with its results committed, when the work is done, the time is up, no device is left or
/// a stop signal has come.
[[nodiscard]] SessionOutcome run_session(const TuningPlan& plan, const Agenda& agenda,
                                         Campaign& campaign);

}  // namespace portune::orchestrator
