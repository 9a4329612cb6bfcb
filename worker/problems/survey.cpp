#include "worker/problems/survey.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <iterator>

#include "core/error.hpp"
#include "core/support/digest.hpp"
#include "core/support/file_io.hpp"
#include "core/t1/t1.hpp"
#include "core/workload/padding.hpp"
#include "devices/icd_list.hpp"
#include "devices/launcher.hpp"
#include "devices/program_devices.hpp"
#include "devices/topology.hpp"
#include "worker/children/child.hpp"
#include "worker/host/scratch.hpp"

namespace portune::worker {
namespace {

namespace fs = std::filesystem;

/// A child that someone else kills has done nothing wrong, so another takes its place.
Reply ask_once(
    const Scratch& scratch, const Request& request,
    const std::function<void(pid_t)>& place = [](pid_t) {}) {
  for (int attempt = 1;; ++attempt) {
    Child child(scratch.path(), {});
    place(child.pid());
    child.ask(request);
    Outcome outcome = child.await();
    const auto* demise = std::get_if<Demise>(&outcome);
    if (demise == nullptr || demise->cause != Demise::Cause::killed || attempt == most_attempts) {
      return reply_or_throw(std::move(outcome));
    }
  }
}

}  // namespace

Inventory take_inventory() {
  Inventory inventory{.host = host_name()};
  try {
    const devices::Topology topology;
    devices::restore_icd_list();
    inventory.core_order = topology.core_order();
    inventory.granted = topology.cores_of(devices::grant_holder());
    // `mpirun` binds its ranks without regard to its own mask.
    if (!std::ranges::includes(inventory.granted, topology.cores_of(getpid()))) {
      std::ignore = topology.bind(getpid(), inventory.granted);
    }
    // Some runtimes count the cores of the mask that they start under.
    const auto widen = [&](pid_t child) { std::ignore = topology.bind(child, inventory.granted); };
    inventory.program_devices = {devices::program_cpu(topology.processor_model())};
    inventory.devices =
        get<reply::Devices>(ask_once(Scratch(unique_name()), request::ListDevices{}, widen))
            .devices;
    std::ranges::move(devices::cuda_cards(inventory.devices),
                      std::back_inserter(inventory.program_devices));
  } catch (const std::exception& error) {
    inventory.trouble = error.what();
  }
  return inventory;
}

HipCards list_hip_cards() {
  try {
    return {get<reply::Devices>(ask_once(Scratch(unique_name()), request::ListHipCards{})).devices};
  } catch (const std::exception& error) {
    return {.trouble = error.what()};
  }
}

ProblemDescription describe_problem(const ProblemBundle& bundle) {
  if (bundle.format == ProblemFormat::t1) {
    Problem problem = t1::load(bundle);
    if (bundle.padded) {
      add_padding(problem);
    }
    return std::move(problem.description);
  }
  const Scratch scratch(unique_name());
  const fs::path file = scratch.path() / "problem";
  write_file(file, wire::encode(bundle));
  return get<reply::Description>(ask_once(scratch, request::Describe{file})).description;
}

SpaceDefinition read_space(const ProblemRequest& request) {
  const std::optional<std::string> file = t1_file_of(request);
  return file ? t1::read_space(*file, request.sizes)
              : describe_problem(gather_problem(request)).space;
}

}  // namespace portune::worker
