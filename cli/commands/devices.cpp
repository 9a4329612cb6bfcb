
#include <algorithm>

#include "cli/arguments/cluster_arguments.hpp"
#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/devices_output.hpp"
#include "cli/output/messages.hpp"
#include "orchestrator/cluster/examine_devices.hpp"
#include "orchestrator/tuning/device_records.hpp"

namespace portune::cli {
namespace {

using worker::Scrutiny;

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
    arguments.flag("--fresh", m_fresh, "Measure again, whatever the cache holds").needs("--probe");
    declare_output(arguments, "RUN.h5", m_output,
                   "a results file to create, or add the attributes to")
        .needs("--probe");
    declare_json(arguments, m_json);
    m_cluster.declare(arguments, m_choice);
    declare_timeout(arguments, m_timeout);
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    return m_cluster.run([this](orchestrator::Cluster& cluster) { return lead(cluster); });
  }

 private:
  [[nodiscard]] Scrutiny scrutiny() const {
    if (m_probe) {
      return m_fresh ? Scrutiny::fresh_probe : Scrutiny::probe;
    }
    return Scrutiny::offers;
  }

  [[nodiscard]] Exit lead(orchestrator::Cluster& cluster) const {
    orchestrator::DevicePlan plan = plan_devices(cluster.take_inventories(), m_choice);
    print_notes(plan.notes);
    std::optional<store::RunWriter> writer;
    if (m_output && !plan.devices.empty()) {
      print_notes(writer.emplace(*m_output).notes());
    }
    print_notes(examine_devices(cluster, plan, scrutiny(), m_timeout));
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
  orchestrator::DeviceChoice m_choice;
  bool m_probe = false;
  bool m_fresh = false;
  std::optional<std::string> m_output;
  Seconds m_timeout = orchestrator::default_examination_timeout;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> devices_command() { return std::make_unique<Devices>(); }

}  // namespace portune::cli
