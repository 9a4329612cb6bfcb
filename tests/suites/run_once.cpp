// run_once PROBLEM SIZE POINT: runs the configuration of that number once, for Oclgrind to watch.
// Unlike `tune` it puts no guard zones around the buffers, where a stray access would be in bounds.

#include <fmt/core.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/space/space.hpp"
#include "core/workload/program_text.hpp"
#include "devices/backends.hpp"
#include "worker/executor/host_data.hpp"
#include "worker/executor/load_problem.hpp"
#include "worker/problems/survey.hpp"

namespace portune {
namespace {

class BareQueue final : public Queue {
 public:
  BareQueue(Device& device, const Workload& workload, const Configuration& configuration)
      : m_device(device), m_whole{0, workload.declare().extent} {
    for (const Program& program : final_programs(workload, configuration)) {
      std::string log;
      m_modules.push_back(device.build(program, {}, log));
    }
    for (const worker::Bytes& bytes : worker::initial_data(workload, workload.declare())) {
      m_buffers.push_back(m_memory.emplace_back(device.allocate(bytes.size(), 0)).get());
      device.write(*m_buffers.back(), 0, bytes);
    }
  }

  [[nodiscard]] Range part() const override { return m_whole; }
  [[nodiscard]] Range held(BufferId /*id*/) const override { return m_whole; }

  void launch(const Launch& launch) override {
    m_device.enqueue(*m_modules.at(launch.program), launch, m_buffers);
    m_device.finish();
  }
  void swap(BufferId first, BufferId second) override {
    std::swap(m_buffers.at(first), m_buffers.at(second));
  }
  void read(BufferId id, std::size_t offset, std::span<std::byte> destination) override {
    m_device.read(*m_buffers.at(id), offset, destination);
  }
  void write(BufferId id, std::size_t offset, std::span<const std::byte> source) override {
    m_device.write(*m_buffers.at(id), offset, source);
  }

 private:
  Device& m_device;
  Range m_whole;
  std::vector<std::unique_ptr<Module>> m_modules;
  std::vector<std::unique_ptr<Memory>> m_memory;
  std::vector<Memory*> m_buffers;
};

void run_once(const Problem& problem, PointIndex point) {
  const Space space(problem.description.space);
  const Values values = space.at(point);
  const Configuration configuration(space.parameters(), values);
  const std::unique_ptr<Device> device =
      devices::open_device(devices::list_devices().at(0), [](Activity) {});
  BareQueue queue(*device, *problem.workload, configuration);
  const Plan plan = problem.workload->plan(configuration);
  for (std::int64_t step = 0; step < plan.steps; ++step) {
    for (std::size_t phase = 0; phase < plan.phases.size(); ++phase) {
      problem.workload->run(configuration, {step, phase}, queue);
    }
  }
  fmt::print("ran on {}\n", device->info().device_class.model);
}

}  // namespace
}  // namespace portune

int main(int argc, char** argv) try {
  using namespace portune;
  const std::vector<std::string> words(argv, argv + argc);
  run_once(worker::load_problem(worker::gather_problem(words.at(1), {words.at(2)})),
           std::stoull(words.at(3)));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
