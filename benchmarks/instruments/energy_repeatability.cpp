// energy_repeatability BACKEND READINGS PROBLEM...: reads the energy of each problem's default
// configuration on the first GPU of that back end, as a search does. The problems take turns, so
// each reading starts from the heat that another has left.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <string>
#include <vector>

#include "benchmarks/program.hpp"
#include "core/support/digest.hpp"
#include "core/support/file_io.hpp"
#include "core/support/statistics.hpp"
#include "devices/instruments/energy_meter.hpp"
#include "worker/children/child.hpp"
#include "worker/host/scratch.hpp"
#include "worker/problems/survey.hpp"

namespace portune::worker {
namespace {

DeviceInfo first_gpu(const std::string& backend) {
  for (const DeviceInfo& device : take_inventory().devices) {
    if (!device.is_cpu() && device.device_class.backend == backend) {
      return device;
    }
  }
  throw SystemError("there is no GPU with the back end " + backend);
}

/// A problem in an executor of its own.
class Load {
 public:
  Load(const std::string& problem, const DeviceInfo& device) : m_executor(m_scratch.path(), {}) {
    const ProblemBundle bundle = gather_problem(problem, {});
    const ProblemDescription description = describe_problem(bundle);
    m_name = description.name;
    m_has_reference = description.outputs_without_reference.empty();
    for (const Parameter& parameter : description.space.parameters) {
      m_default.configuration.push_back(parameter.default_value.value_or(parameter.values.front()));
    }
    const request::Open opening{request::Role::executor, m_scratch.path() / "problem", device};
    write_file(opening.bundle_file, wire::encode(bundle));
    m_executor.ask(opening);
  }

  void await_opening() {
    answer();
    if (!m_has_reference) {
      m_executor.ask(request::AdoptBaseline{m_default});
      answer();
    }
  }

  void read() {
    m_executor.ask(request::Measure{.candidate = m_default, .to_beat = {0, 0}, .meter = true});
    const auto measured = std::get<reply::Measured>(answer());
    const Measurement& result = measured.measurements.front();
    const auto counter = [&](const char* name) {
      return value_of(result.counters, name).value_or(unmeasured);
    };
    if (std::isnan(counter(devices::energy_counter))) {
      throw SystemError(fmt::format("no reading: {}", fmt::join(measured.notes, "; ")));
    }
    m_joules.push_back(counter(devices::energy_counter));
    fmt::print("{:20} {:9.4f} ms {:10.6f} J {:6.1f} W {:3.0f} C, read in {:.2f} s\n", m_name,
               result.time_ms, m_joules.back(), counter(devices::power_counter),
               counter(devices::temperature_counter), m_executor.time_taken().count());
    std::fflush(stdout);
  }

  void report() const {
    const double middle = median(m_joules);
    const auto [least, most] = std::ranges::minmax(m_joules);
    fmt::print("{:20} median {:.6f} J, readings from {:+.2f}% to {:+.2f}%\n", m_name, middle,
               100 * (least / middle - 1), 100 * (most / middle - 1));
  }

 private:
  Reply answer() {
    Reply reply = reply_or_throw(m_executor.await());
    if (const auto* failed = std::get_if<reply::Failed>(&reply)) {
      throw SystemError(m_name + ": " + failed->reason);
    }
    return reply;
  }

  Scratch m_scratch{unique_name()};
  Child m_executor;
  std::string m_name;
  bool m_has_reference = false;
  Candidate m_default;
  std::vector<double> m_joules;
};

void measure(const std::string& backend, std::uint64_t readings,
             std::span<const std::string> problems) {
  const DeviceInfo device = first_gpu(backend);
  fmt::print("{} through {}\n", device.device_class.model, backend);
  std::list<Load> loads;
  for (const std::string& problem : problems) {
    loads.emplace_back(problem, device);
  }
  std::ranges::for_each(loads, &Load::await_opening);
  for (std::uint64_t lap = 0; lap < readings; ++lap) {
    std::ranges::for_each(loads, &Load::read);
    // So that none always follows the same neighbour.
    loads.reverse();
  }
  std::ranges::for_each(loads, &Load::report);
}

}  // namespace
}  // namespace portune::worker

int main(int argc, char** argv) {
  using namespace portune;
  return benchmarks::run_main(argc, argv, [](const std::vector<std::string>& arguments) {
    if (arguments.size() < 3) {
      throw InputError("usage: energy_repeatability opencl|cuda READINGS PROBLEM...");
    }
    worker::measure(arguments[0], benchmarks::count_argument(arguments, 1, 1),
                    std::span(arguments).subspan(2));
  });
}
