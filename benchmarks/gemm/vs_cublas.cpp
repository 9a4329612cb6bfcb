// gemm_vs_cublas RUN.h5...: times the winners of blas/gemm on an NVIDIA card beside cuBLAS.
//
// The two take turns on the same buffers. A winner in OpenCL has buffers of its own, with the same
// contents, and is timed by OpenCL's events, which add a few microseconds more than CUDA's.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "analysis/standings.hpp"
#include "benchmarks/gemm/cublas.hpp"
#include "benchmarks/gemm/product.hpp"
#include "benchmarks/program.hpp"
#include "core/support/statistics.hpp"
#include "devices/backends.hpp"
#include "store/run_file.hpp"

namespace portune::benchmarks {
namespace {

/// The median times of two contestants, who take turns so that both meet the same clock speeds.
std::array<double, 2> take_turns(const std::array<std::function<Milliseconds()>, 2>& contestants) {
  constexpr int laps = 7;
  constexpr int samples_in_a_lap = 5;
  std::array<std::vector<double>, 2> samples;
  for (int lap = 0; lap < laps; ++lap) {
    for (std::size_t i = 0; i < contestants.size(); ++i) {
      contestants.at(i)();
      for (int sample = 0; sample < samples_in_a_lap; ++sample) {
        samples.at(i).push_back(contestants.at(i)().count());
      }
    }
  }
  return {median(samples[0]), median(samples[1])};
}

/// TF32 on either side would make it about 3e-4.
double relative_difference(std::span<const float> ours, std::span<const float> theirs) {
  double difference = 0;
  double norm = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    difference += std::pow(ours[i] - theirs[i], 2);
    norm += std::pow(theirs[i], 2);
  }
  return std::sqrt(difference / norm);
}

std::unique_ptr<Device> open_card(const std::string& backend) {
  for (const DeviceInfo& info : devices::list_devices()) {
    if (info.device_class.backend == backend && !info.is_cpu()) {
      return devices::open_device(info, [](Activity) {});
    }
  }
  throw SystemError("there is no card for " + backend);
}

class CublasContest {
 public:
  /// Prints a row of the table, and returns cuBLAS's time over ours.
  double compare(const std::string& backend, const std::string& shape, const Values& winner) {
    constexpr double most_difference = 2e-5;
    const bool is_cuda = backend == "cuda";
    if (!is_cuda && !m_opencl) {
      m_opencl = open_card(backend);
    }
    Device& device = is_cuda ? *m_cuda : *m_opencl;
    Product ours(device, shape);
    std::optional<Product> copy;
    const Product& theirs = is_cuda ? ours : copy.emplace(*m_cuda, shape);

    std::string log;
    const std::unique_ptr<Module> program = device.build(ours.program(winner), "", log);
    const auto run_ours = [&] { return ours.multiply(*program, winner); };
    const auto run_theirs = [&] { return m_cublas.multiply(theirs); };
    const auto [our_ms, their_ms] = take_turns({run_ours, run_theirs});

    // After the race, so that a launch which spoils the next one shows.
    const double difference =
        relative_difference(ours.result_of(run_ours), theirs.result_of(run_theirs));
    if (std::isnan(difference) || difference > most_difference) {
      throw SystemError(fmt::format("at {}, the products differ by {:.1e}", shape, difference));
    }
    const auto operations =
        static_cast<double>(2 * ours.size("m") * ours.size("n") * ours.size("k"));
    fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.1f} | {:.2f} | {:.0e} | {} |\n", backend, shape,
               1e3 * our_ms, 1e3 * their_ms, 1e-9 * operations / our_ms, their_ms / our_ms,
               difference, to_text(names_of(ours.parameters()), winner));
    std::fflush(stdout);
    return their_ms / our_ms;
  }

 private:
  std::unique_ptr<Device> m_cuda = open_card("cuda");
  std::unique_ptr<Device> m_opencl;
  Cublas m_cublas;
};

void compare_with_cublas(const std::vector<std::string>& files) {
  if (files.empty()) {
    throw InputError("usage: gemm_vs_cublas RUN.h5...");
  }
  CublasContest contest;
  std::map<std::string, std::vector<double>> ratios;
  fmt::print("| Back end | Shape | µs | cuBLAS, µs | TFLOP/s | Ratio | Difference | Winner |\n");
  for (const std::string& file : files) {
    const Run run = store::read_run(file);
    for (const analysis::Standing& standing : analysis::standings(run)) {
      const ProblemRecord& problem = run.problems()[standing.problem];
      const DeviceClass& device = run.classes()[standing.device_class];
      if (problem.name == "blas/gemm" && device.kind == DeviceKind::gpu && standing.winner) {
        const std::string shape = fmt::format("{}x{}x{}", problem.sizes.at("m"),
                                              problem.sizes.at("n"), problem.sizes.at("k"));
        ratios[device.backend].push_back(
            contest.compare(device.backend, shape, run.configuration(standing.winner->row)));
      }
    }
  }
  for (const auto& [backend, all] : ratios) {
    double logarithms = 0;
    for (const double ratio : all) {
      logarithms += std::log(ratio);
    }
    fmt::print("{}: geometric mean {:.3f} over {} shapes, ahead on {}\n", backend,
               std::exp(logarithms / static_cast<double>(all.size())), all.size(),
               std::ranges::count_if(all, [](double ratio) { return ratio > 1; }));
  }
}

}  // namespace
}  // namespace portune::benchmarks

int main(int argc, char** argv) {
  return portune::benchmarks::run_main(argc, argv, portune::benchmarks::compare_with_cublas);
}
