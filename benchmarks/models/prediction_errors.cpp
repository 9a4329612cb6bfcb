// The portability model's errors on our own runs, with the workload in question left out:
//
//   prediction_errors TRAINING.h5 [OTHER.h5...]
//
// Only the first file trains, and only its synthetic kernels if it has any. For each suite in each
// file it scores splits over the CPU classes and over all,
// the step from each smaller size to the largest, and each class predicted from its probe alone.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "analysis/prediction/portability_model.hpp"
#include "analysis/prediction/summaries.hpp"
#include "analysis/prediction/traits.hpp"
#include "benchmarks/program.hpp"
#include "core/support/statistics.hpp"
#include "store/data.hpp"

namespace portune::benchmarks {
namespace {

using analysis::DeviceProfile;
using analysis::Forecasts;
using analysis::Observation;
using analysis::PortabilityModel;

constexpr const char* same_size = "the same size";

class Figures {
 public:
  void add_time(const std::string& name, const analysis::Forecast& forecast, double time_ms) {
    m_errors[name].push_back(std::abs(std::log(forecast.median_ms / time_ms)));
    m_covered[name] += forecast.low_ms <= time_ms && time_ms <= forecast.high_ms ? 1 : 0;
  }

  /// Of the predicted and the measured time on each device.
  void add_split(const std::string& name, std::span<const std::pair<double, double>> times) {
    double predicted_rate = 0;
    double rate = 0;
    double latest = 0;
    for (const auto& [predicted_ms, measured_ms] : times) {
      predicted_rate += 1 / predicted_ms;
      rate += 1 / measured_ms;
      latest = std::max(latest, measured_ms / predicted_ms);
    }
    m_errors[name].push_back(std::log(latest / predicted_rate * rate));
  }

  void print() const {
    fmt::print("  count geomean  median covered\n");
    for (const auto& [name, errors] : m_errors) {
      const auto count = static_cast<double>(errors.size());
      fmt::print(
          "{:7}{:8.3f}{:8.3f}{:>8}  {}\n", count, std::exp(analysis::moments_of(errors).mean),
          std::exp(median(errors)),
          m_covered.contains(name) ? fmt::format("{:.0f}%", 100 * m_covered.at(name) / count) : "",
          name);
    }
  }

 private:
  std::map<std::string, std::vector<double>> m_errors;
  std::map<std::string, double> m_covered;
};

/// One workload, and a model that never saw it.
class Trial {
 public:
  Trial(std::vector<Observation> training, std::span<const DeviceProfile> devices,
        std::vector<Observation> measured, Figures& figures)
      : m_training(std::move(training)),
        m_devices(devices),
        m_labels(analysis::labels_of(devices)),
        m_measured(std::move(measured)),
        m_figures(figures) {
    std::erase_if(m_training, [&](const Observation& one) {
      return one.application == m_measured.front().application;
    });
    std::ranges::stable_sort(m_measured, {}, [](const Observation& one) {
      return one.extent.work.value_or(Work{}).amount;
    });
  }

  void run() {
    const PortabilityModel model(m_training, m_devices);
    for (std::size_t source = 0; source < m_devices.size(); ++source) {
      std::vector<Observation> smaller;
      for (const Observation& one : m_measured) {
        if (one.device == m_devices[source].device_class && one.extent != largest()) {
          smaller.push_back(one);
          const double growth = largest().work.value().amount / one.extent.work.value().amount;
          score(model, {one}, source,
                growth > 100 ? "under 1% of the work" : "1% of the work or more");
        }
      }
      if (smaller.size() > 1) {
        score(model, smaller, source, "all smaller sizes");
      }
      if (const Observation* full = at_largest(source)) {
        score(model, {*full}, source, same_size);
        score_unmeasured(source);
      }
    }
  }

 private:
  [[nodiscard]] const analysis::Extent& largest() const { return m_measured.back().extent; }

  [[nodiscard]] const Observation* at_largest(std::size_t device) const {
    const auto found = std::ranges::find_if(m_measured, [&](const Observation& one) {
      return one.device == m_devices[device].device_class && one.extent == largest();
    });
    return found == m_measured.end() ? nullptr : &*found;
  }

  [[nodiscard]] bool is_cpu(std::size_t device) const {
    return m_devices[device].device_class.kind == DeviceKind::cpu;
  }

  void score(const PortabilityModel& model, std::vector<Observation> known, std::size_t source,
             const std::string& basis) {
    const Forecasts answer = model.predict({std::move(known), largest()}, m_devices);
    const std::string from =
        fmt::format("from {} on {}: ", basis, is_cpu(source) ? "a CPU" : "a GPU");
    std::vector<std::pair<double, double>> all;
    std::vector<std::pair<double, double>> cpus;
    std::vector<std::pair<double, double>> by_units;
    for (std::size_t device = 0; device < m_devices.size(); ++device) {
      const Observation* truth = at_largest(device);
      if (truth == nullptr || !answer.times[device]) {
        continue;
      }
      if (answer.times[device]->basis != analysis::Forecast::Basis::measured) {
        m_figures.add_time(from + (device == source ? "time there"
                                   : is_cpu(device) ? "time on CPUs"
                                                    : "time on GPUs"),
                           *answer.times[device], truth->time_ms);
      }
      all.emplace_back(answer.times[device]->time_ms, truth->time_ms);
      if (is_cpu(device)) {
        cpus.push_back(all.back());
        by_units.emplace_back(1.0 / truth->device.compute_units, truth->time_ms);
      }
    }
    m_figures.add_split(from + "split over all", all);
    if (cpus.size() > 1) {
      m_figures.add_split(from + "split over CPUs", cpus);
      if (basis == same_size && source == 0) {
        m_figures.add_split("baseline: split over CPUs by their compute units", by_units);
      }
    }
  }

  void score_unmeasured(std::size_t target) {
    std::vector<Observation> others = m_training;
    std::erase_if(others, [&](const Observation& one) {
      return one.device == m_devices[target].device_class;
    });
    const PortabilityModel model(std::move(others), m_devices);
    for (std::size_t source = 0; source < m_devices.size(); ++source) {
      if (source != target && at_largest(source) != nullptr) {
        if (const auto forecast = model.predict({{*at_largest(source)}}, m_devices).times[target]) {
          m_figures.add_time(fmt::format("probe of {}, from a {}", m_labels[target],
                                         is_cpu(source) ? "CPU" : "GPU"),
                             *forecast, at_largest(target)->time_ms);
        }
      }
    }
  }

  std::vector<Observation> m_training;
  std::span<const DeviceProfile> m_devices;
  std::vector<std::string> m_labels;
  /// By their work.
  std::vector<Observation> m_measured;
  Figures& m_figures;
};

void score_files(const std::vector<std::string>& paths) {
  if (paths.empty()) {
    throw InputError("usage: prediction_errors TRAINING.h5 [OTHER.h5...]");
  }
  const Run run = store::read_data(paths.front());
  std::vector<Observation> training = analysis::observations_in(run);
  if (std::ranges::any_of(training, analysis::is_generated)) {
    std::erase_if(training, std::not_fn(analysis::is_generated));
  }
  const std::vector<DeviceProfile> devices = analysis::profiles_in(run);
  for (const std::string& path : paths) {
    std::map<std::string, std::vector<Observation>> workloads;
    for (const Observation& observation : analysis::observations_in(store::read_data(path))) {
      workloads[observation.workload].push_back(observation);
    }
    std::map<std::string, Figures> suites;
    for (const auto& [name, measured] : workloads) {
      Trial(training, devices, measured, suites[name.substr(0, name.find('/'))]).run();
    }
    for (const auto& [suite, figures] : suites) {
      fmt::print("{} in {}\n", suite, path);
      figures.print();
    }
  }
}

}  // namespace
}  // namespace portune::benchmarks

int main(int argc, char** argv) {
  return portune::benchmarks::run_main(argc, argv, portune::benchmarks::score_files);
}
