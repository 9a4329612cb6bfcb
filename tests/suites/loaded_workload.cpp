#include "tests/suites/loaded_workload.hpp"

#include "worker/executor/load_problem.hpp"
#include "worker/split_run.hpp"
#include "worker/survey.hpp"

namespace portune::testing {

LoadedWorkload::LoadedWorkload(const std::string& name, const std::string& size,
                               const std::vector<std::string>& inputs)
    : m_bundle(worker::gather_problem(name, {size}, inputs)),
      m_problem(worker::load_problem(m_bundle)) {}

worker::HostData LoadedWorkload::expected() const {
  return worker::reference_data(workload(), worker::initial_data(workload(), workload().declare()));
}

worker::HostData LoadedWorkload::run_split(const std::vector<Part>& parts) const {
  const DeviceInfo device = worker::take_inventory().devices.at(0);
  std::vector<worker::Share> shares;
  shares.reserve(parts.size());
  for (const Part& part : parts) {
    shares.push_back({device, part.configuration, part.slices});
  }
  worker::HostData contents;
  for (const std::string& buffer : worker::run_split(m_bundle, shares, {})) {
    const auto bytes = std::as_bytes(std::span(buffer));
    contents.emplace_back(bytes.begin(), bytes.end());
  }
  return contents;
}

}  // namespace portune::testing
