#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "devices/topology.hpp"
#include "worker/children/child.hpp"
#include "worker/host/scratch.hpp"
#include "worker/messages.hpp"

namespace portune::worker {

/// A rank's side of examining devices: a child for each, all at once. The children take turns among
/// themselves, so a rank that stalls holds up no other.
class Examiner {
 public:
  explicit Examiner(const std::string& job) : m_scratch(job) {}

  void admit(const Referral& referral);
  /// The examinations that have ended, well or badly. Never waits.
  [[nodiscard]] std::vector<Examined> advance();
  [[nodiscard]] std::vector<pollfd> interests() const;

 private:
  struct Case {
    Referral referral;
    std::optional<Child> child;
    int attempts = 0;
  };

  /// Throws if the child fails.
  [[nodiscard]] std::optional<Examination> attend(Case& patient) const;
  void start(Case& patient) const;

  devices::Topology m_topology;
  Scratch m_scratch;
  std::list<Case> m_cases;
};

}  // namespace portune::worker
