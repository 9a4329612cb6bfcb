#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "worker/executor/builder.hpp"
#include "worker/executor/device_buffers.hpp"
#include "worker/executor/run_tally.hpp"
#include "worker/executor/stages.hpp"

namespace portune::worker {

struct RunTimes {
  Milliseconds kernels{};
  Milliseconds wall{};
  /// Copies that the workload itself asked for.
  Milliseconds transfers{};
  std::int64_t launches = 0;
  RunTally tally;
  StageTimes stages_ms;
};

/// The queue on which one run of one configuration really takes place.
class RunQueue final : public Queue {
 public:
  RunQueue(const Site& site, HeldBuffers& buffers, const BuiltPrograms& programs,
           const Values& configuration);

  /// Has `hook` called before each launch from now on.
  void before_launch(std::function<void(const Launch&)> hook) { m_before_launch = std::move(hook); }

  /// Over these slices of the part.
  void run_phase(Position position, Range stretch);
  void run_phase(Position position) { run_phase(position, m_buffers.part()); }
  /// Waits for the device.
  RunTimes finish();
  /// Every phase of every step, then `finish`.
  RunTimes run_all();

  [[nodiscard]] Range part() const override { return m_stretch; }
  [[nodiscard]] Range held(BufferId id) const override { return m_buffers.held(id); }
  void launch(const Launch& launch) override;
  // NOLINTNEXTLINE(bugprone-exception-escape): it is no swap of two objects
  void swap(BufferId first, BufferId second) override { m_buffers.exchange(first, second); }
  void read(BufferId id, std::size_t offset, std::span<std::byte> destination) override;
  void write(BufferId id, std::size_t offset, std::span<const std::byte> source) override;

 private:
  /// Host code that loops for ever keeps making progress, so no launch's limit would catch it.
  void require_phase_in_time();

  const Site& m_site;
  HeldBuffers& m_buffers;
  const BuiltPrograms& m_programs;
  Configuration m_configuration;
  Range m_stretch;
  RunTimes m_times;
  std::function<void(const Launch&)> m_before_launch;
  /// In a pipeline, the program of each launch since the last `finish`.
  std::vector<std::size_t> m_launched;
  Stopwatch m_run_watch;
  AwakeClock m_phase_clock;
};

}  // namespace portune::worker
