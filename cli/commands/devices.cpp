#include <fmt/core.h>

#include <algorithm>

#include "cli/arguments/cluster_arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/devices_output.hpp"
#include "core/error.hpp"
#include "orchestrator/cluster/examine_devices.hpp"
#include "orchestrator/tuning/device_records.hpp"

namespace portune::cli {
namespace {

using worker::Scrutiny;

void print_notes(std::span<const std::string> notes) {
  for (const std::string& note : notes) {
    fmt::print(stderr, "note: {}\n", note);
  }
}

bool is_probed(const orchestrator::PlannedDevice& device) {
  return !device.examination.attributes.empty();
}

class Devices final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "devices",
            .summary = "List the devices of all ranks, with their counters, and measure them",
            .example = "mpirun -n 4 portune devices --probe"};
  }

  void declare(Arguments& arguments) override {
    arguments.flag("--probe", m_probe,
                   "Measure bandwidths, rates, latencies and more, once for each class of device");
    arguments.flag("--fresh", m_fresh, "With --probe: measure again, whatever the cache holds");
    arguments.option("-o,--output", "FILE.h5", m_output,
                     "With --probe: a results file to create, or add the attributes to");
    arguments.option("--timeout", "TIME", m_timeout,
                     "How long one call into an open device's driver may take (default 60s)");
    m_cluster.declare(arguments);
    arguments.flag("--json", m_json, "Print the result as JSON");
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    return m_cluster.run([this](orchestrator::Cluster& cluster) { return lead(cluster); });
  }

 private:
  [[nodiscard]] Scrutiny scrutiny() const {
    if (m_probe) {
      return m_fresh ? Scrutiny::fresh_probe : Scrutiny::probe;
    }
    if (m_fresh || m_output) {
      throw InputError(fmt::format("{} needs --probe", m_fresh ? "--fresh" : "-o"));
    }
    return Scrutiny::offers;
  }

  [[nodiscard]] Exit lead(orchestrator::Cluster& cluster) const {
    const Scrutiny depth = scrutiny();
    const Seconds timeout =
        duration_of("--timeout", m_timeout).value_or(orchestrator::default_examination_timeout);
    orchestrator::DevicePlan plan =
        plan_devices(cluster.take_inventories(), m_cluster.device_choice());
    print_notes(plan.notes);
    std::optional<store::RunWriter> writer;
    if (m_output && !plan.devices.empty()) {
      print_notes(writer.emplace(*m_output).notes());
    }
    print_notes(examine_devices(cluster, plan, depth, timeout));
    (m_json ? print_devices_json : print_devices)(plan.devices);
    require_devices(plan);
    if (writer) {
      orchestrator::record_devices(*writer, plan.devices);
      writer->close();
    }
    return m_probe && !std::ranges::all_of(plan.devices, is_probed) ? Exit::system_failure
                                                                    : Exit::done;
  }

  ClusterArguments m_cluster;
  bool m_probe = false;
  bool m_fresh = false;
  std::optional<std::string> m_output;
  std::optional<std::string> m_timeout;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> devices_command() { return std::make_unique<Devices>(); }

}  // namespace portune::cli
