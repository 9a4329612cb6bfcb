// What a split job's exchanges, overlap and moves cost, with default configurations.
//
//   [mpirun -n N] build/benchmarks/split_exchange PROBLEM SIZE CPU_PARTS DEVICES [DELAY_US]
//
// CPU_PARTS and DEVICES are as for `portune run`: "2,4,8" and "cpu", or "15" and "cpu,cuda".

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/statistics.hpp"
#include "core/text.hpp"
#include "orchestrator/cluster/serve.hpp"
#include "orchestrator/split/engine/split_job.hpp"
#include "tests/support/delayed_transport.hpp"
#include "worker/survey.hpp"

namespace {

using namespace portune;
using namespace portune::orchestrator;

constexpr int repeats = 7;

double microseconds(Seconds time) { return time.count() * 1e6; }

/// In proportion to the parts' speeds under `split`.
Split rebalanced(Split split, const RunReport& report) {
  const std::int64_t extent = std::reduce(split.begin(), split.end());
  std::vector<double> speeds;
  speeds.reserve(split.size());
  for (std::size_t part = 0; part < split.size(); ++part) {
    speeds.push_back(static_cast<double>(split[part]) / report.parts[part].computing.count());
  }
  const double scale = static_cast<double>(extent) / std::reduce(speeds.begin(), speeds.end());
  std::ranges::transform(speeds, split.begin(), [&](double speed) {
    return std::max<std::int64_t>(1, static_cast<std::int64_t>(speed * scale));
  });
  *std::ranges::max_element(split) += extent - std::reduce(split.begin(), split.end());
  return split;
}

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

bool measure(SplitJob& job) {
  const std::size_t parts = job.outlines().size();
  const std::int64_t extent = job.outlines()[0].extent;
  if (parts > 1) {
    const LinkSpeed link = job.measure_link(0, 1);
    fmt::print("link: {:.1f} us, {:.2f} GB/s\n", microseconds(link.latency),
               link.bytes_per_second / 1e9);
  }
  Split split(parts, extent / static_cast<std::int64_t>(parts));
  split[0] += extent % static_cast<std::int64_t>(parts);
  for (int round = 0; round < 3; ++round) {
    split = rebalanced(split, job.run(split, {.steps = 20}));
  }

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
  fmt::print("{}\n", verdict.fault.value_or(
                         verdict.against.empty() ? "not checked" : "matches " + verdict.against));
  return !verdict.fault;
}

bool lead(Cluster& cluster, const std::vector<std::string>& words) {
  const ProblemBundle bundle = worker::gather_problem(words[1], {words[2]});
  const ProblemDescription description = worker::describe_problem(bundle);
  DeviceChoice choice{.languages = description.languages};
  for (const std::string_view cores : split(words[3], ',')) {
    choice.cpu_parts.push_back(parse_number<std::uint32_t>(cores).value());
  }
  for (const std::string_view selector : split(words[4], ',')) {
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
  return measure(job);
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv, std::next(argv, argc));
  if (words.size() != 5 && words.size() != 6) {
    fmt::print(stderr, "usage: split_exchange PROBLEM SIZE CPU_PARTS DEVICES [DELAY_US]\n");
    return 2;
  }
  const std::unique_ptr<Transport> direct = connect();
  int status = 0;
  try {
    const bool is_delayed = words.size() == 6;
    testing::DelayedTransport delayed(*direct, Seconds(is_delayed ? std::stod(words[5]) / 1e6 : 0));
    Transport& transport = is_delayed ? delayed : *direct;
    const std::unique_ptr<worker::Worker> worker = worker::make_device_worker();
    if (transport.rank() == root_rank) {
      Cluster cluster(transport, *worker, default_lease);
      status = lead(cluster, words) ? 0 : 1;
    } else {
      serve(transport, *worker, default_lease);
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    status = 3;
  }
  direct->close(status);
  return status;
}
