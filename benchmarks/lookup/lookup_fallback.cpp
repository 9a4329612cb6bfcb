// How well the look-up serves a device whose results it has not seen.
//
//   lookup_fallback DATA
//
// Each device of each problem is left out in turn. A figure is the time of its winner over that of
// the configuration in question, or 0 if that fails there.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "analysis/history.hpp"
#include "analysis/lookup/table.hpp"
#include "analysis/standings.hpp"
#include "benchmarks/program.hpp"
#include "portune/random.hpp"
#include "store/data.hpp"

namespace portune::benchmarks {
namespace {

/// The share of its results that each device keeps in the sparse trial, and how often that is held.
constexpr std::uint64_t one_in = 20;
constexpr std::uint64_t sparse_trials = 20;

class HeldOut {
 public:
  HeldOut(const Run& run, const analysis::Standing& standing) : m_run(run), m_standing(standing) {
    for (const Row row : analysis::current_rows(run, standing.problem, standing.device_class)) {
      if (run.status(row) == Status::ok) {
        m_efficiencies[run.configuration(row)] = standing.winner->time_ms / run.time_ms(row);
      }
    }
  }

  /// With a seed, each other device keeps its own random share of its results.
  [[nodiscard]] Run others(std::optional<std::uint64_t> seed = {}) const {
    Run rest;
    rest.add(m_run.problems()[m_standing.problem]);
    for (const DeviceRecord& device : m_run.devices()) {
      rest.add(device);
    }
    rest.add(SessionRecord{});
    for (const Row row : m_run.results(m_standing.problem).row) {
      if (m_run.class_of(m_run.device(row)) != m_standing.device_class &&
          (!seed || random_bits(*seed, row) % one_in == 0)) {
        ResultRecord result = m_run.result(row);
        result.session = 0;
        rest.add(result);
      }
    }
    return rest;
  }

  [[nodiscard]] double of_lookup(const Run& rest) const {
    namespace lookup = analysis::lookup;
    const lookup::Table table = lookup::table_of(lookup::evidence_in(rest).at(0));
    const portune_rule_table rule = table.rule();
    const int found = portune_rule_choose(&rule, name().c_str(), nullptr, 0, rule.shapes, nullptr);
    return found < 0 ? 0 : efficiency(table.configurations[static_cast<std::size_t>(found)]);
  }

  /// The mean over the other devices.
  [[nodiscard]] double of_winners(const Run& rest) const {
    double sum = 0;
    double count = 0;
    for (const analysis::Standing& other : analysis::standings(rest)) {
      sum += other.winner ? efficiency(rest.configuration(other.winner->row)) : 0;
      ++count;
    }
    return sum / count;
  }

  /// The mean over those that run there.
  [[nodiscard]] double of_any() const {
    const auto add = [](double sum, const auto& entry) { return sum + entry.second; };
    return std::accumulate(m_efficiencies.begin(), m_efficiencies.end(), 0.0, add) /
           static_cast<double>(m_efficiencies.size());
  }

  [[nodiscard]] const std::string& name() const {
    return m_run.classes()[m_standing.device_class].model;
  }

 private:
  [[nodiscard]] double efficiency(const Values& configuration) const {
    const auto found = m_efficiencies.find(configuration);
    return found == m_efficiencies.end() ? 0 : found->second;
  }

  const Run& m_run;
  const analysis::Standing& m_standing;
  std::map<Values, double> m_efficiencies;
};

void judge_fallback(const std::vector<std::string>& arguments) {
  if (arguments.size() != 1) {
    throw InputError("usage: lookup_fallback DATA");
  }
  const Run run = store::read_data(arguments[0]);
  fmt::print("{:28}{:>9}{:>9}{:>9}{:>18}{:>9}\n", "left out", "look-up", "winners", "any",
             "sparse: look-up", "winners");
  const auto print = [](const std::string& label, const std::array<double, 5>& row, double count) {
    fmt::print("{:28}{:9.2f}{:9.2f}{:9.2f}{:18.2f}{:9.2f}\n", label, row[0] / count, row[1] / count,
               row[2] / count, row[3] / count, row[4] / count);
  };
  std::array<double, 5> sums{};
  double count = 0;
  for (const analysis::Standing& standing : analysis::standings(run)) {
    if (!standing.winner || analysis::classes_of(run, standing.problem).size() < 2) {
      continue;
    }
    const HeldOut device(run, standing);
    const Run rest = device.others();
    std::array<double, 5> row{device.of_lookup(rest), device.of_winners(rest), device.of_any()};
    for (std::uint64_t seed = 0; seed < sparse_trials; ++seed) {
      const Run sparse = device.others(seed);
      row[3] += device.of_lookup(sparse) / sparse_trials;
      row[4] += device.of_winners(sparse) / sparse_trials;
    }
    print(run.problems()[standing.problem].name + " on " + device.name(), row, 1);
    std::ranges::transform(sums, row, sums.begin(), std::plus());
    ++count;
  }
  print("mean", sums, count);
}

}  // namespace
}  // namespace portune::benchmarks

int main(int argc, char** argv) {
  return portune::benchmarks::run_main(argc, argv, portune::benchmarks::judge_fallback);
}
