#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "worker/executor/builder.hpp"
#include "worker/executor/run_queue.hpp"
#include "worker/split/part/exchange.hpp"

namespace portune::worker::splitting {

/// Takes one part through the legs of its runs, in step with the others.
class Runner {
 public:
  /// Compiles, and fills the buffers.
  Runner(const Site& site, const Values& configuration, const Outline& outline, Postbox& postbox);

  [[nodiscard]] PartBuffers& buffers() { return m_buffers; }

  [[nodiscard]] answer::Progress run(const order::Leg& leg);
  /// The whole job, under any configuration.
  void run_alone(const Values& configuration);
  /// A move renews the guard zones, so what they showed until then is kept.
  [[nodiscard]] std::optional<std::string> take_trespass_before_move() {
    return std::exchange(m_trespass_before_move, std::nullopt);
  }
  /// Hears of each change of activity, and returns what the rank should be told.
  [[nodiscard]] Activity observe(Activity activity);

 private:
  /// One phase of every step.
  struct Stage {
    Exchange exchange;
    /// With more than one, the exchange begins before the last.
    std::vector<Range> stretches;
  };

  void start(const order::Leg& leg);
  void change_layout(const order::Leg& leg);
  void lay_out_stages(const order::Leg& leg);
  /// A runtime may compile or load a kernel at its first launch. So all parts run the first two
  /// steps and the last beforehand, up to the latest that launches anything new to one of them.
  void warm_up(Range part);
  /// Whether the step has launches that are new. From now on they are not.
  [[nodiscard]] bool meet_launches_of(std::int64_t step);
  /// Returns answer::Progress::steps_ms.
  std::vector<double> run_steps(Range steps);
  void run_stage(RunQueue& queue, Position position);
  /// Returns the slices that this part brings home.
  std::vector<Route> make_home_for_outputs(const Layout& layout);
  void finish_computing();
  /// Charges the time since the last charge, less what went to waiting and compiling.
  void charge(Milliseconds& account);

  const Site& m_site;
  const Values& m_configuration;
  const Outline& m_outline;
  Postbox& m_postbox;
  BuiltPrograms m_programs;
  PartBuffers m_buffers;
  std::vector<Stage> m_stages;
  /// As Device::stand_in_for gives them.
  std::vector<Launch> m_known_launches;
  bool m_is_cold = true;
  /// Where outputs are brought in a run with host transfers.
  HostData m_home;

  std::optional<std::string> m_trespass_before_move;

  Stopwatch m_clock;
  Stopwatch m_since_charge;
  PartTimes m_times;
  bool m_stepping = false;
  std::optional<Stopwatch> m_specialising;
  Seconds m_specialised{};
};

}  // namespace portune::worker::splitting
