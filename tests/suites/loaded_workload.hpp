#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/problem.hpp"
#include "worker/executor/host_data.hpp"

namespace portune::testing {

/// A workload's library, loaded into the test.
class LoadedWorkload {
 public:
  LoadedWorkload(const std::string& name, const std::string& size,
                 const std::vector<std::string>& inputs = {});

  [[nodiscard]] const Workload& workload() const { return *m_problem.workload; }
  [[nodiscard]] const SpaceDefinition& space() const { return m_problem.description.space; }

 private:
  Problem m_problem;
};

template <class T>
[[nodiscard]] std::vector<T> elements_of(worker::Bytes bytes) {
  const std::span<T> elements = HostBuffer(bytes).as<T>();
  return {elements.begin(), elements.end()};
}

}  // namespace portune::testing
