// One problem at one size on Oclgrind's device.
#pragma once

#include <optional>
#include <stdexcept>

#include "worker/executor/run_queue.hpp"
#include "worker/simulation/exchange.hpp"
#include "worker/simulation/sample.hpp"

namespace portune::worker {

/// A run took more steps than it was allowed, or did what Oclgrind cannot.
class SimulationFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What a run launches.
struct Census {
  std::map<Stratum, std::int64_t> groups;
  std::int64_t launches = 0;
};

struct Interpretation {
  /// With each group weighted by how many it stands for.
  Tally tally;
  /// How many work-items were interpreted, and in how many steps.
  double items = 0;
  std::map<Stratum, double> steps;
  /// As Exchange::complaint.
  std::string complaint;
};

class Interpreter {
 public:
  /// This process must be running under Oclgrind, with the plug-in whose Exchange is given.
  Interpreter(ProblemBundle bundle, Exchange& exchange, const Pulse& pulse);

  [[nodiscard]] const ProblemDescription& problem() const { return m_problem.description; }

  /// Runs only host code. Nothing if that reads results back, so that they decide what follows.
  [[nodiscard]] std::optional<Census> census(const Values& configuration) const;

  /// What a launch finds in the buffers.
  enum class Data : std::uint8_t { computed, initial };
  /// Throws SimulationFailure.
  [[nodiscard]] Interpretation run(const Values& configuration, Samples samples,
                                   std::int64_t most_steps, Data data = Data::computed);

 private:
  [[nodiscard]] DeviceBuffers& buffers();

  ProblemBundle m_bundle;
  Problem m_problem;
  Exchange& m_exchange;
  Site m_site;
  Builder m_builder{m_site};
  /// Filled at the first run, which may never come at the full size.
  std::unique_ptr<DeviceBuffers> m_buffers;
};

}  // namespace portune::worker
