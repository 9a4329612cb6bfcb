#include "tests/suites/loaded_workload.hpp"

#include "tests/support/split_rig.hpp"
#include "worker/executor/load_problem.hpp"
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
  std::vector<Values> configurations;
  orchestrator::Split split;
  for (const Part& part : parts) {
    configurations.push_back(part.configuration);
    split.push_back(part.slices.size());
  }
  SplitRig rig;
  orchestrator::SplitJob job = rig.open(m_bundle, configurations);
  job.run(split, {.overlap = true});
  worker::HostData contents;
  for (const std::string& buffer : job.outputs()) {
    const auto bytes = std::as_bytes(std::span(buffer));
    contents.emplace_back(bytes.begin(), bytes.end());
  }
  return contents;
}

}  // namespace portune::testing
