#include "tests/support/tuning.hpp"

#include <fmt/core.h>

#include <utility>

#include "store/run_file.hpp"

namespace portune::testing {
namespace {

constexpr const char* problem_form = R"({{
  "ConfigurationSpace": {{"TuningParameters": [{}]}},
  "KernelSpecification": {{
    "Language": "OpenCL", "KernelName": "run", "KernelFile": "problem.cl",
    "GlobalSize": {{"X": "{}"}}, "LocalSize": {{"X": "{}"}},
    "Arguments": [{}],
    "ReferenceArguments": [{}]
  }}
}})";

}  // namespace

std::string counting_parameter(const std::string& name, int count) {
  return fmt::format(
      R"j({{"Name": "{}", "Type": "int", "Values": "list(range({}))", "Default": 0}})j", name,
      count);
}

Words mpirun(int ranks, const Words& options) {
  return Words{"env",
               "OMPI_ALLOW_RUN_AS_ROOT=1",
               "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
               "mpirun",
               "--oversubscribe",
               "-n",
               std::to_string(ranks)} +
         options;
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::int64_t StoredResult::integer(const std::string& parameter) const {
  return std::get<std::int64_t>(configuration.at(parameter));
}

std::string StoredResult::verdict() const {
  return std::string(to_text(measurement.status)) +
         (measurement.reason.empty() ? "" : ": " + measurement.reason);
}

std::ostream& operator<<(std::ostream& stream, const StoredResult& result) {
  for (const auto& [name, value] : result.configuration) {
    stream << name << '=' << to_text(value) << ' ';
  }
  return stream << result.verdict();
}

Tuning::Tuning(const ProblemSketch& sketch) { rewrite(sketch); }

Tuning::Tuning(std::filesystem::path problem) : m_problem(std::move(problem)) {}

void Tuning::rewrite(const ProblemSketch& sketch) {
  m_folder.write("problem.cl", sketch.kernel);
  m_problem = m_folder.write("problem.json",
                             fmt::format(problem_form, sketch.parameters, sketch.global_size,
                                         sketch.local_size, sketch.arguments, sketch.references));
}

Words Tuning::command(const Words& options, const Words& launcher) const {
  return launcher + Words{build_path("bin/portune"), "tune", m_problem, "-o", output()} + options;
}

Finished Tuning::tune(const Words& options, const Words& launcher) const {
  return run(command(options, launcher));
}

std::vector<StoredResult> Tuning::results() const {
  const Run stored = store::read_run(output());
  std::vector<StoredResult> all;
  for (Row row = 0; row < stored.result_count(); ++row) {
    ResultRecord record = stored.result(row);
    StoredResult result{.device = stored.devices()[record.device],
                        .session = record.session,
                        .final_round = record.final_round,
                        .measurement = std::move(record.measurement)};
    const std::vector<std::string>& names = stored.problems()[stored.problem(row)].parameters;
    for (std::size_t i = 0; i < names.size(); ++i) {
      result.configuration.emplace(names[i], record.configuration[i]);
    }
    all.push_back(std::move(result));
  }
  return all;
}

std::vector<StoredResult> Tuning::searched() const {
  std::vector<StoredResult> found = results();
  std::erase_if(found, [](const StoredResult& result) { return result.final_round != 0; });
  return found;
}

std::map<std::int64_t, std::string> Tuning::verdicts(const std::string& parameter) const {
  std::map<std::int64_t, std::string> found;
  for (const StoredResult& result : searched()) {
    found[result.integer(parameter)] = result.verdict();
  }
  return found;
}

}  // namespace portune::testing
