#include "tests/suites/loaded_workload.hpp"

#include "worker/executor/load_problem.hpp"
#include "worker/problems/survey.hpp"

namespace portune::testing {

LoadedWorkload::LoadedWorkload(const std::string& name, const std::string& size,
                               const std::vector<std::string>& inputs)
    : m_problem(worker::load_problem(worker::gather_problem(name, {size}, inputs))) {}

}  // namespace portune::testing
