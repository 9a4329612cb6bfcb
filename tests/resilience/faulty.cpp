// A workload that costs almost nothing, and misbehaves as the files in the folder $FAULTS tell it
// to. They are no part of its identity, as a machine's faults are not.

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <portune/plugin.hpp>
#include <string>
#include <thread>

namespace {

using namespace portune;
namespace fs = std::filesystem;

constexpr std::int64_t points = 1000;
constexpr std::int64_t items = 4;
constexpr std::int32_t right_answer = 7;

constexpr const char* source = R"(
__kernel void answer(__global int* out, int value, long spins) {
  for (volatile long i = 0; i < spins; ++i) {}
  out[get_global_id(0)] = value;
})";

void launch(Queue& queue, std::int32_t value, std::int64_t spins) {
  queue.launch({.kernel = "answer",
                .group_size = {items},
                .arguments = {buffer(0), scalar(value), scalar(spins)}});
}

class Faulty final : public Workload {
 public:
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets a variable meanwhile.
  explicit Faulty(Setup& /*setup*/) : m_faults(std::getenv("FAULTS")) {
    wait_while([&] { return fs::exists(m_faults / "hold-loading"); });
  }

  [[nodiscard]] Declaration declare() const override {
    Parameter point{.name = "point", .default_value = 0, .binding = Binding::launch};
    for (std::int64_t value = 0; value < points; ++value) {
      point.values.emplace_back(value);
    }
    return {.name = "faulty",
            .parameters = {point},
            .buffers = {{.name = "out",
                         .type = ElementType::int32,
                         .length = items,
                         .access = Access::write_only}}};
  }

  void fill(std::span<const HostBuffer> /*buffers*/) const override {}

  void reference(std::span<const HostBuffer> buffers) const override {
    std::ranges::fill(buffers[0].as<std::int32_t>(), right_answer);
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = source}};
  }

  void run(const Configuration& configuration, Position /*position*/, Queue& queue) const override {
    const std::int64_t point = configuration.integer("point");
    kill_rank_if("fatal-build", point);
    launch(queue, right_answer, 0);
    // Compilers follow the host code up to its first read, so only executors get past this.
    std::array<std::byte, 1> unused{};
    queue.read(0, 0, unused);

    kill_rank_if("fatal-launch", point);
    wait_while([&] { return has("hold", point) || has("hold-core", sched_getcpu()); });
    if (has("wrong", point) || has("sick-core", sched_getcpu())) {
      launch(queue, right_answer + 1, 0);
    }
    if (has("slow", point)) {
      constexpr std::int64_t about_a_minute = 50'000'000'000;
      launch(queue, right_answer, about_a_minute);
    }
  }

 private:
  [[nodiscard]] bool has(const std::string& fault, std::int64_t number) const {
    return fs::exists(m_faults / (fault + '-' + std::to_string(number)));
  }

  void kill_rank_if(const std::string& fault, std::int64_t point) const {
    if (has(fault, point)) {
      kill(getppid(), SIGKILL);
      raise(SIGKILL);
    }
  }

  /// Leaves its rank's process id in the name of a file, for the test to act on.
  void wait_while(const std::function<bool()>& is_held) const {
    using namespace std::chrono_literals;
    if (is_held()) {
      std::ofstream(m_faults / ("held-" + std::to_string(getppid()))).flush();
    }
    for (auto waited = 0ms; waited < 5min && is_held(); waited += 10ms) {
      std::this_thread::sleep_for(10ms);
    }
  }

  fs::path m_faults;
};

}  // namespace

PORTUNE_WORKLOAD(Faulty);
