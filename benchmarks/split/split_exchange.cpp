// What a split job's exchanges, overlap and moves cost, with default configurations.
//
//   [mpirun -n N] build/benchmarks/split_exchange PROBLEM SIZE CPU_PARTS DEVICES [DELAY_US]
//
// CPU_PARTS and DEVICES are as for `portune run`: "2,4,8" and "cpu", or "15" and "cpu,cuda".

#include <fmt/format.h>

#include <algorithm>

#include "benchmarks/program.hpp"
#include "benchmarks/split/on_cluster.hpp"
#include "benchmarks/split/oracle.hpp"
#include "core/support/statistics.hpp"
#include "orchestrator/split/shape.hpp"
#include "worker/problems/survey.hpp"

namespace portune::benchmarks {
namespace {

using namespace orchestrator;

constexpr int repeats = 7;

double microseconds(Seconds time) { return time.count() * 1e6; }

/// The run with the median time.
void print_step(const char* title, std::vector<RunReport> reports) {
  std::ranges::sort(reports, {}, &RunReport::wall);
  const RunReport& report = reports[reports.size() / 2];
  const auto per_step = [&](Seconds time) {
    return microseconds(time) / static_cast<double>(report.steps);
  };
  fmt::print("{}: {:.0f} us a step ({:.0f} to {:.0f})\n", title, per_step(report.wall),
             per_step(reports.front().wall), per_step(reports.back().wall));
  for (std::size_t part = 0; part < report.parts.size(); ++part) {
    const worker::PartTimes& times = report.parts[part];
    fmt::print(
        "  {:7} slices: computing {:.0f} (kernels {:.0f}), exchanging {:.0f}, waiting {:.0f}\n",
        report.split[part], per_step(times.computing), per_step(times.kernels),
        per_step(times.exchanging), per_step(times.waiting));
  }
}

void measure(SplitJob& job) {
  const std::size_t parts = job.outlines().size();
  const std::int64_t extent = job.outlines()[0].extent;
  if (parts > 1) {
    const balance::Link link = job.measure_link(0, 1);
    fmt::print("link: {:.1f} us, {:.2f} GB/s\n", 1000 * link.latency_ms, link.bandwidth_gb_s);
  }
  const Split split = evened_out([&](const Split& any) { return job.run(any, {.steps = 20}); },
                                 shares_by_weight(std::vector(parts, 1.0), extent));

  std::vector<RunReport> plain;
  std::vector<RunReport> overlapped;
  std::vector<double> overheads_ms;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const Stopwatch watch;
    plain.push_back(job.run(split));
    overheads_ms.push_back(Milliseconds(watch.elapsed() - plain.back().wall).count());
    overlapped.push_back(job.run(split, {.overlap = true}));
  }
  print_step("plain", plain);
  print_step("overlapped", overlapped);
  fmt::print("around a run: {:.1f} ms\n", median(overheads_ms));

  // The first part takes a tenth of the last one's slices.
  Split moved = split;
  moved.front() += split.back() / 10;
  moved.back() -= split.back() / 10;
  const auto steer = [&](const Checkpoint& /*checkpoint*/) { return Course{moved, extent << 20U}; };
  const RunReport report =
      job.run(split, {.host_transfers = true, .overlap = true, .steer = steer});
  for (const worker::PartTimes& times : report.parts) {
    const Milliseconds rest = report.wall - times.computing - times.exchanging - times.waiting -
                              times.moving - times.transferring;
    fmt::print("  a move {:.2f} ms, host transfers {:.2f} ms, checkpoint and end {:.2f} ms\n",
               times.moving.count(), times.transferring.count(), rest.count());
  }
  const Verdict verdict = job.verify();
  if (verdict.fault) {
    throw SystemError(*verdict.fault);
  }
  fmt::print("{}\n", verdict.against.empty() ? "not checked" : "matches " + verdict.against);
}

void lead(Cluster& cluster, const std::vector<std::string>& words) {
  const ProblemBundle bundle = worker::gather_problem(words[0], {words[1]});
  const ProblemDescription description = worker::describe_problem(bundle);
  DeviceChoice choice{.languages = description.languages};
  for (const std::string_view cores : split(words[2], ',')) {
    choice.cpu_parts.push_back(parse_number<std::uint32_t>(cores).value());
  }
  for (const std::string_view selector : split(words[3], ',')) {
    choice.selectors.emplace_back(selector);
  }
  const DevicePlan plan = plan_devices(cluster.take_inventories(), choice);
  require_devices(plan);

  Values defaults;
  for (const Parameter& parameter : description.space.parameters) {
    defaults.push_back(parameter.default_value.value_or(parameter.values.front()));
  }
  std::vector<JobPart> parts;
  for (const PlannedDevice& device : plan.devices) {
    const DeviceClass& kind = device.placed.info.device_class;
    fmt::print("rank {}: {} ({}, {} units)\n", device.rank, kind.model, kind.backend,
               kind.compute_units);
    parts.push_back({device.placed.slot, defaults});
  }
  SplitJob job(cluster, plan, bundle, parts);
  measure(job);
}

void run_benchmark(const std::vector<std::string>& words) {
  if (words.size() != 4 && words.size() != 5) {
    throw InputError("usage: split_exchange PROBLEM SIZE CPU_PARTS DEVICES [DELAY_US]");
  }
  on_cluster(Seconds(words.size() == 5 ? std::stod(words[4]) / 1e6 : 0),
             [&](Cluster& cluster) { lead(cluster, words); });
}

}  // namespace
}  // namespace portune::benchmarks

int main(int argc, char** argv) {
  return portune::benchmarks::run_main(argc, argv, portune::benchmarks::run_benchmark);
}
