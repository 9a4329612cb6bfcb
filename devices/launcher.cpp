#include "devices/launcher.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <string>
#include <string_view>

#include "core/support/environment.hpp"

namespace portune::devices {
namespace {

constexpr std::array<std::string_view, 6> launchers = {"mpirun", "mpiexec", "orterun",
                                                       "orted",  "prterun", "prted"};

/// Open MPI passes `--bind-to`, `--cpu-set` and rank files on to its ranks under these names.
constexpr std::array chosen_binding_variables = {
    "OMPI_MCA_hwloc_base_binding_policy",    "OMPI_MCA_hwloc_base_cpu_list",
    "OMPI_MCA_hwloc_base_cpu_set",           "OMPI_MCA_orte_rankfile",
    "OMPI_MCA_rmaps_rank_file_path",         "OMPI_MCA_rmaps_base_cpus_per_rank",
    "PRTE_MCA_hwloc_default_binding_policy", "PRTE_MCA_hwloc_default_cpu_list"};

/// Programs that set a mask and then become the rank, as in `mpirun taskset -c 4-7 portune`.
constexpr std::array<std::string_view, 3> binders = {"taskset", "numactl", "hwloc-bind"};

struct Ancestor {
  std::string name;
  pid_t parent = 0;
};

Ancestor read_process(pid_t pid) {
  Ancestor process;
  std::ifstream status(fmt::format("/proc/{}/status", pid));
  for (std::string word; status >> word;) {
    if (word == "Name:") {
      status >> process.name;
    } else if (word == "PPid:") {
      status >> process.parent;
    }
  }
  return process;
}

bool binding_was_chosen() {
  const std::string mapping =
      environment_variable("OMPI_MCA_rmaps_base_mapping_policy").value_or("");
  const bool names_core_count =
      mapping.find("pe=") != std::string::npos || mapping.find("PE=") != std::string::npos;
  const std::string command = environment_variable("OMPI_COMMAND").value_or("");
  return names_core_count || std::ranges::count(binders, command) > 0 ||
         std::ranges::any_of(chosen_binding_variables, [](const char* name) {
           return environment_variable(name).has_value();
         });
}

}  // namespace

std::optional<pid_t> find_launcher() {
  for (pid_t pid = getppid(); pid > 0;) {
    const Ancestor process = read_process(pid);
    // Debian appends to the names, as in "mpirun.openmpi".
    if (std::ranges::any_of(launchers, [&](auto name) { return process.name.starts_with(name); })) {
      return pid;
    }
    pid = process.parent;
  }
  return std::nullopt;
}

pid_t grant_holder() {
  return binding_was_chosen() ? getpid() : find_launcher().value_or(getpid());
}

}  // namespace portune::devices
