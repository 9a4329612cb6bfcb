// A workload with one kernel in both languages.

#include <numeric>

#include "portune/plugin.hpp"

namespace {

using namespace portune;

class Bilingual final : public Workload {
 public:
  explicit Bilingual(Setup& setup)
      : m_language(setup.language({Language::opencl, Language::cuda})),
        m_output(setup.arguments({"as_image"}).front() ? image(0, ElementType::int32) : buffer(0)) {
  }

  [[nodiscard]] Declaration declare() const override {
    return {.name = "bilingual",
            .parameters = {{.name = "GROUP", .values = {32}}},
            .buffers = {{.name = "out",
                         .type = ElementType::int32,
                         .length = 64,
                         .access = Access::write_only}}};
  }

  void fill(std::span<const HostBuffer> /*buffers*/) const override {}

  void reference(std::span<const HostBuffer> buffers) const override {
    const std::span<int> out = buffers[0].as<int>();
    std::iota(out.begin(), out.end(), 0);
  }

  [[nodiscard]] std::vector<Program> programs(const Configuration& /*any*/) const override {
    return {{.source = m_language == Language::cuda ? R"(
        __global__ void run(int* out, int choice) {
          out[blockIdx.x * GROUP + threadIdx.x] = blockIdx.x * GROUP + threadIdx.x;
        })"
                                                    : R"(
        __kernel void run(__global int* out, int choice) {
          out[get_global_id(0)] = get_global_id(0);
        })"}};
  }

  void run(const Configuration& /*any*/, Position /*position*/, Queue& queue) const override {
    queue.launch(
        {.kernel = "run", .groups = {2}, .group_size = {32}, .arguments = {m_output, scalar(0)}});
  }

 private:
  Language m_language;
  Argument m_output;
};

}  // namespace

PORTUNE_WORKLOAD(Bilingual);
