#pragma once

#include <optional>
#include <string>
#include <vector>

#include "worker/split/part/part_buffers.hpp"

namespace portune::worker::splitting {

/// Holds a split run's gathered outputs, and compares them on the host as tuning would.
class Judge {
 public:
  /// The checked outputs of a run, by BufferId, and the configuration that says what counts of
  /// them.
  struct Outputs {
    HostData data;
    Values configuration;
  };

  explicit Judge(const Site& site) : m_site(site) {}

  void hold(Outputs outputs) { m_actual = std::move(outputs); }
  [[nodiscard]] const HostData& held() const { return m_actual.data; }
  /// Takes them for the right ones where there is no reference.
  void adopt(Outputs baseline);

  /// Describes the first wrong output. Those with neither a reference nor a
  /// baseline are passed over.
  [[nodiscard]] std::optional<std::string> find_mismatch(const PartBuffers& buffers);
  /// What weakened that check.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  [[nodiscard]] const Reference& reference();

  const Site& m_site;
  Outputs m_actual;
  std::optional<Outputs> m_baseline;
  std::optional<Reference> m_reference;
};

}  // namespace portune::worker::splitting
