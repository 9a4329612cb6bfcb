// Plans one job across devices. `balance` prints the plan, and `run` carries it out.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "orchestrator/split/engine/split_job.hpp"
#include "orchestrator/split/proposal.hpp"

namespace portune::orchestrator {

struct SplitPlan {
  ProblemRecord problem;
  /// The members are the outlook's participants, and the open job's parts.
  Squad squad;
  bool at_hand = true;
  /// Where the speeds are from, as a phrase: "a pilot".
  std::string basis;
  /// Likewise for the link between nodes: "measured". Empty if none is needed.
  std::string network_basis;
  Outlook outlook;
  Proposal best;
  /// Nothing where that does not fit.
  std::optional<Alternative> equal;
  std::optional<Alternative> single;
  /// Null unless the devices were opened.
  std::unique_ptr<SplitJob> open;
};

/// No device is fit for the job, as when all configurations fail: exit status 1.
class NoValidSplit : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Purpose : std::uint8_t { advice, running };

/// `inventories` are the cluster's. For running, the job is left open. A device for which its
/// configuration cannot be built or launched is left out.
[[nodiscard]] SplitPlan plan_split(const SplitOptions& options, const SplitSources& sources,
                                   Purpose purpose, Cluster& cluster,
                                   std::span<const std::optional<worker::Inventory>> inventories,
                                   const Notify& note);

}  // namespace portune::orchestrator
