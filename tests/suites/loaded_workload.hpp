#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/problem.hpp"
#include "core/value.hpp"
#include "worker/executor/host_data.hpp"

namespace portune::testing {

/// One executor's slices, and its configuration.
struct Part {
  Range slices;
  Values configuration;
};

/// A workload's library, loaded into the test.
class LoadedWorkload {
 public:
  LoadedWorkload(const std::string& name, const std::string& size,
                 const std::vector<std::string>& inputs = {});

  [[nodiscard]] const Workload& workload() const { return *m_problem.workload; }
  [[nodiscard]] const SpaceDefinition& space() const { return m_problem.description.space; }
  /// Each buffer's right final contents.
  [[nodiscard]] worker::HostData expected() const;
  /// Each buffer's final contents after a split run on this machine's first device.
  [[nodiscard]] worker::HostData run_split(const std::vector<Part>& parts) const;

 private:
  ProblemBundle m_bundle;
  Problem m_problem;
};

template <class T>
[[nodiscard]] std::vector<T> elements_of(worker::Bytes bytes) {
  const std::span<T> elements = HostBuffer(bytes).as<T>();
  return {elements.begin(), elements.end()};
}

}  // namespace portune::testing
