// Runs a workload's host code without a device, to see what it would launch.
#pragma once

#include <functional>
#include <utility>

#include "portune/workload.hpp"
#include "worker/executor/slices.hpp"

namespace portune::worker {

/// Unwinds the workload once nothing more can be learnt. It is no std::exception, so that the
/// workload's own handlers let it pass.
struct EndOfDryRun {};

/// Throws EndOfDryRun at the first read, since what follows may depend on the data.
class DryQueue final : public Queue {
 public:
  /// The device would hold `part`, and is to compute `stretch` of it.
  DryQueue(const Declaration& declaration, Range part, Range stretch,
           std::function<void(const Launch&)> launch)
      : m_declaration(declaration), m_part(part), m_stretch(stretch), m_launch(std::move(launch)) {}

  [[nodiscard]] Range part() const override { return m_stretch; }
  [[nodiscard]] Range held(BufferId id) const override {
    return held_slices(m_declaration.buffers.at(id), m_declaration.extent, m_part);
  }
  void launch(const Launch& launch) override { m_launch(launch); }
  void swap(BufferId /*first*/, BufferId /*second*/) override {}
  void read(BufferId /*id*/, std::size_t /*offset*/, std::span<std::byte> /*to*/) override {
    throw EndOfDryRun();  // NOLINT(*-exception-baseclass)
  }
  void write(BufferId /*id*/, std::size_t /*offset*/,
             std::span<const std::byte> /*from*/) override {}

 private:
  const Declaration& m_declaration;
  Range m_part;
  Range m_stretch;
  std::function<void(const Launch&)> m_launch;
};

}  // namespace portune::worker
