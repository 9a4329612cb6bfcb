// mpirun -n 2 root_throughput RUN.h5 [RESULTS]: all of `tune` over real MPI, with workers whose
// evaluations take no time. RUN.h5 must not exist.

#include <fmt/core.h>
#include <sys/resource.h>

#include <utility>

#include "benchmarks/program.hpp"
#include "benchmarks/synthetic.hpp"
#include "orchestrator/cluster/serve.hpp"
#include "orchestrator/tuning/tune.hpp"
#include "worker/children/channel.hpp"

namespace portune::orchestrator {
namespace {

/// The root's own has no device, so that every result crosses MPI.
class InstantWorker final : public worker::Worker {
 public:
  explicit InstantWorker(Rank rank) : m_rank(rank) {}

  worker::Inventory inventory() override {
    worker::Inventory inventory{.host = "here", .core_order = {0}, .granted = {0}};
    if (m_rank != root_rank) {
      inventory.devices = {{{"instant", DeviceKind::gpu}, std::to_string(m_rank)}};
    }
    return inventory;
  }

  void accept(const worker::ToWorker& message) override {
    if (const auto* lease = std::get_if<worker::Lease>(&message)) {
      for (const worker::Job& job : lease->jobs) {
        m_outbox.emplace_back(benchmarks::synthetic_completion(lease->slot, job));
      }
    } else if (std::holds_alternative<worker::Dismissal>(message)) {
      m_outbox.emplace_back(worker::Farewell{});
    }
  }

  std::vector<worker::ToRoot> advance() override { return std::exchange(m_outbox, {}); }
  void wait(Seconds at_most) override { worker::wait_for({}, at_most); }

 private:
  Rank m_rank;
  std::vector<worker::ToRoot> m_outbox;
};

class Silence final : public Observer {
 public:
  void note(const std::string& /*text*/) override {}
  void begin(const TuningPlan& /*plan*/, std::span<const ClassProgress> /*classes*/) override {}
  void progress(std::span<const ClassProgress> /*classes*/, Seconds /*elapsed*/) override {}
};

void lead(Cluster& cluster, const std::string& output, std::uint64_t results) {
  const Stopwatch watch;
  // A lease as deep as that of a device with 32 compilers.
  const TuneOptions options{
      .output = output, .strategy = "random", .budget = results, .devices = {.compilers = 32}};
  TuningPlan plan =
      plan_tuning(options, {}, {.name = "synthetic", .space = benchmarks::synthetic_space()});
  Silence silence;
  TuneOutcome outcome = tune(options, plan, cluster, silence, watch);
  const double seconds = watch.elapsed().count();
  const std::size_t stored = outcome.writer->run().result_count() - outcome.first_row;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{} results in {:.2f} s: {:.0f}/s, with the root under {} MB\n", stored, seconds,
             static_cast<double>(stored) / seconds, usage.ru_maxrss * 1024 / 1'000'000 + 1);

  outcome = {};
  const Stopwatch opening;
  const Run run = store::read_run(output);
  fmt::print("{} results opened in {:.2f} s\n", run.result_count(), opening.elapsed().count());
}

}  // namespace
}  // namespace portune::orchestrator

int main(int argc, char** argv) {
  using namespace portune;
  using namespace portune::orchestrator;
  return benchmarks::run_main(argc, argv, [](const std::vector<std::string>& arguments) {
    const std::unique_ptr<Transport> transport = connect();
    InstantWorker worker(transport->rank());
    if (transport->rank() == root_rank) {
      Cluster cluster(*transport, worker, default_lease);
      lead(cluster, arguments.at(0), benchmarks::count_argument(arguments, 1, 1'000'000));
    } else {
      serve(*transport, worker, default_lease);
    }
    transport->close(0);
  });
}
