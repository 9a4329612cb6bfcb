#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "devices/topology.hpp"
#include "worker/host/scratch.hpp"
#include "worker/host/turns.hpp"
#include "worker/messages.hpp"
#include "worker/protocol.hpp"

namespace portune::worker {

/// What all the devices of one rank share.
class Node {
 public:
  explicit Node(const Briefing& briefing);

  void rearrange(const Placement& placement);

  [[nodiscard]] const devices::Topology& topology() const { return m_topology; }
  [[nodiscard]] const std::filesystem::path& scratch() const { return m_scratch.path(); }
  [[nodiscard]] const Turns& turns() const { return m_turns; }
  /// Claims made under an earlier one no longer count.
  [[nodiscard]] std::uint32_t generation() const { return m_generation; }
  [[nodiscard]] const devices::Cores& cores() const { return m_cores; }

  [[nodiscard]] const MeasuringSettings& settings() const { return m_settings; }
  [[nodiscard]] const std::vector<std::string>& parameters() const { return m_parameters; }
  [[nodiscard]] const std::vector<Binding>& bindings() const { return m_bindings; }
  [[nodiscard]] const std::vector<Values>& baselines() const { return m_baselines; }
  [[nodiscard]] request::Open opening(request::Role role, const DeviceInfo& device) const;

 private:
  devices::Topology m_topology;
  Scratch m_scratch;
  std::filesystem::path m_bundle_file;
  std::uint32_t m_generation = 0;
  Turns m_turns;
  devices::Cores m_cores;
  MeasuringSettings m_settings;
  std::vector<std::string> m_parameters;
  std::vector<Binding> m_bindings;
  std::vector<Values> m_baselines;
};

/// Thrown when a device is of no more use in this session.
class DeviceUnusable : public std::runtime_error {
 public:
  DeviceUnusable(DeviceLost::Cause cause, const std::string& reason)
      : std::runtime_error(reason), m_cause(cause) {}

  [[nodiscard]] DeviceLost::Cause cause() const { return m_cause; }

 private:
  DeviceLost::Cause m_cause;
};

}  // namespace portune::worker
