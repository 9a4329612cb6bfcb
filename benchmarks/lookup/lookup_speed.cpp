// How long the runtime library takes to choose a configuration.
//
//   lookup_speed [FILE DEVICE SIZE_COUNT]
//
// FILE is results or a model. Without one, it makes up a run of a matrix product on 8 devices at
// 500 shapes, whose tiles must divide the sizes. Each call is timed by itself, at new random sizes.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <numeric>

#include "benchmarks/program.hpp"
#include "core/results/session_terms.hpp"
#include "core/sizes/sizes.hpp"
#include "core/support/dice.hpp"
#include "core/support/digest.hpp"
#include "core/support/time.hpp"
#include "portune/runtime.hpp"
#include "store/run_file.hpp"

namespace portune::benchmarks {
namespace {

constexpr std::array made_up_devices = {
    "NVIDIA H100 80GB HBM3", "NVIDIA A100-PCIE-40GB", "NVIDIA L40S",   "Tesla V100-SXM2-16GB",
    "AMD Instinct MI250X",   "AMD Radeon PRO W7800",  "AMD EPYC 9454", "Intel Xeon Platinum 8480C"};

/// From 16 to 8,192, evenly on a logarithmic scale.
std::int64_t random_size(Dice& dice) { return std::llround(std::exp2(4 + 9 * dice.unit())); }

/// Larger tiles are faster, so that the best demand the most of the sizes.
ResultRecord made_up_result(Dice& dice, const ProblemRecord& problem) {
  ResultRecord result{.measurement = {.time_ms = 1 + dice.unit()}};
  for (const auto& [name, size] : problem.sizes) {
    const std::int64_t tile = std::gcd(size, std::int64_t{1} << dice.below(8));
    result.configuration.emplace_back(tile);
    result.measurement.time_ms /= std::sqrt(static_cast<double>(tile));
  }
  result.configuration.emplace_back(static_cast<std::int64_t>(dice.below(16)));
  return result;
}

void write_made_up_run(const std::filesystem::path& path) {
  const SessionTerms terms{
      {"k", "m", "n"},
      {.parameters = {{"tile_k"}, {"tile_m"}, {"tile_n"}, {"variant"}},
       .conditions = {"k % tile_k == 0", "m % tile_m == 0", "n % tile_n == 0"}}};
  ProblemBundle bundle;
  store_terms(terms, bundle);
  store::RunWriter writer(path);
  std::vector<DeviceId> devices;
  for (const char* model : made_up_devices) {
    devices.push_back(static_cast<DeviceId>(devices.size()));
    writer.add(
        DeviceRecord{{.model = model, .kind = DeviceKind::accelerator, .backend = "opencl"}});
  }
  Dice dice(500);
  for (ProblemId id = 0; id < 500; ++id) {
    ProblemRecord problem{.name = "product", .parameters = names_of(terms.space.parameters)};
    for (const std::string& name : terms.size_names) {
      problem.sizes[name] = random_size(dice) / 16 * 16;
    }
    problem.identity["sizes"] = assignments_of(problem.sizes);
    writer.add(problem);
    writer.add(SessionRecord{.problem = id, .devices = devices, .files = bundle.files});
    for (std::size_t i = 0; i < 30 * devices.size(); ++i) {
      ResultRecord result = made_up_result(dice, problem);
      result.session = id;
      result.device = devices[i % devices.size()];
      writer.add(result);
    }
  }
  writer.close();
}

std::vector<double> call_times_us(const runtime::Tuning& tuning, const std::string& device,
                                  std::size_t size_count, std::uint64_t seed) {
  Dice dice(seed);
  std::vector<double> times_us(5000);
  std::vector<std::int64_t> sizes(size_count);
  for (double& time_us : times_us) {
    std::ranges::generate(sizes, [&] { return random_size(dice); });
    const Stopwatch watch;
    const bool is_answered = tuning.choose(device, sizes).has_value();
    time_us = watch.elapsed().count() * 1e6;
    if (!is_answered) {
      throw InputError(fmt::format("there is no configuration for {}", device));
    }
  }
  return times_us;
}

void time_lookups(const std::string& path, const std::string& known, std::size_t size_count) {
  const Stopwatch opening;
  const runtime::Tuning tuning(path);
  fmt::print("opened in {:.0f} ms\n{:32}{:>8}{:>12}{:>12}{:>12}\n", opening.elapsed().count() * 1e3,
             "device", "threads", "first, us", "median, us", "99%, us");
  for (const std::string& device : {known, std::string("NVIDIA GeForce RTX 5090")}) {
    for (const std::size_t threads : {1U, 4U}) {
      std::vector<std::future<std::vector<double>>> tasks(threads);
      for (std::size_t seed = 0; seed < threads; ++seed) {
        tasks[seed] = std::async(std::launch::async, call_times_us, std::cref(tuning), device,
                                 size_count, seed);
      }
      std::vector<double> times_us;
      for (auto& task : tasks) {
        std::ranges::copy(task.get(), std::back_inserter(times_us));
      }
      const double first_us = times_us.front();
      std::ranges::sort(times_us);
      fmt::print("{:32}{:8}{:12.1f}{:12.1f}{:12.1f}\n", device, threads, first_us,
                 times_us[times_us.size() / 2], times_us[times_us.size() * 99 / 100]);
    }
  }
}

void measure_lookups(const std::vector<std::string>& arguments) {
  if (arguments.size() == 3) {
    time_lookups(arguments[0], arguments[1], parse_number<std::size_t>(arguments[2]).value_or(0));
    return;
  }
  if (!arguments.empty()) {
    throw InputError("usage: lookup_speed [FILE DEVICE SIZE_COUNT]");
  }
  const std::filesystem::path path = std::filesystem::temp_directory_path() / unique_name();
  write_made_up_run(path);
  time_lookups(path, made_up_devices.front(), 3);
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace portune::benchmarks

int main(int argc, char** argv) {
  return portune::benchmarks::run_main(argc, argv, portune::benchmarks::measure_lookups);
}
