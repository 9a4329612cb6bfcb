// A workload as a user would write it: a row of integers, each mixed with its neighbours in every
// step. Its host code naps for each cell, which gives it a speed that no load on the machine
// alters.

#include <chrono>
#include <numeric>
#include <portune/plugin.hpp>
#include <thread>

namespace {

using namespace portune;

enum Buffers : BufferId { cells, next };

constexpr const char* source = R"(
__kernel void mix_cells(__global const uint* in, __global uint* out, int first, int held) {
  const int i = first + get_global_id(0);
  out[i] = in[max(i - 1, 0)] + 3 * in[i] + 5 * in[min(i + 1, held - 1)];
})";

class Ripple final : public Workload {
 public:
  explicit Ripple(Setup& setup) : m_sizes(setup.sizes({{"cells", 100}, {"steps", 4}}, {})) {}

  [[nodiscard]] Declaration declare() const override {
    const Buffer row{.name = "cells",
                     .type = ElementType::uint32,
                     .length = static_cast<std::size_t>(m_sizes[0]),
                     .distribution = Distribution::partitioned,
                     .halo = 1};
    Buffer scratch = row;
    scratch.name = "next";
    scratch.check.comparison = Comparison::ignore;
    return {.name = "ripple",
            .parameters = {{"nap_us", {20, 100}, 100, Binding::launch},
                           {"shares_halo", {true, false}, true, Binding::launch, true}},
            .buffers = {row, scratch},
            .extent = m_sizes[0]};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    const auto row = buffers[cells].as<std::uint32_t>();
    std::iota(row.begin(), row.end(), 0);
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const auto row = buffers[cells].as<std::uint32_t>();
    for (std::int64_t step = 0; step < m_sizes[1]; ++step) {
      const std::vector<std::uint32_t> old(row.begin(), row.end());
      for (std::size_t i = 0; i < old.size(); ++i) {
        row[i] = old[i > 0 ? i - 1 : 0] + 3 * old[i] + 5 * old[std::min(i + 1, old.size() - 1)];
      }
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = source}};
  }

  [[nodiscard]] Plan plan(const Configuration& configuration) const override {
    Plan plan{.steps = m_sizes[1]};
    if (configuration.flag("shares_halo")) {
      plan.phases[0].shares = {cells};
    }
    return plan;
  }

  void run(const Configuration& configuration, Position /*position*/, Queue& queue) const override {
    const Range held = queue.held(cells);
    const Range part = queue.part();
    queue.launch({.kernel = "mix_cells",
                  .groups = {part.size()},
                  .arguments = {buffer(cells), buffer(next),
                                scalar(static_cast<std::int32_t>(part.begin - held.begin)),
                                scalar(static_cast<std::int32_t>(held.size()))}});
    queue.swap(cells, next);
    std::this_thread::sleep_for(
        std::chrono::microseconds(part.size() * configuration.integer("nap_us")));
  }

 private:
  std::vector<std::int64_t> m_sizes;
};

}  // namespace

PORTUNE_WORKLOAD(Ripple);
