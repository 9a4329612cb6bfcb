#include "worker/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/file_io.hpp"
#include "core/padding.hpp"
#include "core/t1/t1.hpp"
#include "devices/icd_list.hpp"
#include "devices/launcher.hpp"
#include "devices/topology.hpp"
#include "worker/child.hpp"
#include "worker/installation.hpp"
#include "worker/scratch.hpp"

namespace portune::worker {
namespace {

namespace fs = std::filesystem;

struct Library {
  fs::path file;
  /// For a generator: which of its workloads is meant.
  std::optional<std::string> member;
};

/// The library that PROBLEM names; nothing if it is to be read as a T1 file.
std::optional<Library> find_library(const std::string& name) {
  fs::path path = name;
  std::error_code unreachable;
  if (path.extension() == ".so") {
    if (!fs::is_regular_file(path, unreachable)) {
      throw InputError(name + ": there is no such file");
    }
    return Library{path};
  }
  if (path.has_extension() || fs::is_regular_file(path, unreachable)) {
    return std::nullopt;
  }
  for (const auto& [suite, generator] : built_in_generators()) {
    if (name.starts_with(suite + '/')) {
      return Library{generator, name.substr(suite.size() + 1)};
    }
  }
  std::vector<std::string> known;
  for (const auto& [workload, library] : built_in_workloads()) {
    if (workload == name) {
      return Library{library};
    }
    if (fs::path(workload).filename() == path) {
      throw InputError(
          fmt::format("{}: there is no such file; did you mean '{}'?", name, workload));
    }
    known.push_back(workload);
  }
  throw InputError(fmt::format("{}: neither a file nor a workload that `portune list` shows{}",
                               name, suggestion(name, known)));
}

void add_input(const std::string& request, ProblemBundle& bundle) {
  const std::size_t equals = request.find('=');
  if (equals == std::string::npos) {
    throw InputError(fmt::format("--input: '{}' is not of the form name=path", request));
  }
  const std::string path = request.substr(equals + 1);
  if (std::error_code unreachable; fs::is_directory(path, unreachable)) {
    throw InputError(fmt::format("--input: {} is a folder", path));
  }
  if (!bundle.inputs.emplace(request.substr(0, equals), path).second) {
    throw InputError(fmt::format("--input: '{}' is given twice", request.substr(0, equals)));
  }
  try {
    bundle.binary_files[path] = read_file(path);
  } catch (const SystemError& error) {
    throw InputError(fmt::format("--input: {}", error.what()));
  }
}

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
    inventory.devices =
        get<reply::Devices>(ask_once(Scratch(unique_name()), request::ListDevices{}, widen))
            .devices;
  } catch (const std::exception& error) {
    inventory.trouble = error.what();
  }
  return inventory;
}

ProblemBundle gather_problem(const std::string& name, const std::vector<std::string>& size_requests,
                             const std::vector<std::string>& input_requests) {
  const std::optional<Library> library = find_library(name);
  if (!library) {
    if (!input_requests.empty()) {
      throw InputError(name + ": --input is for workloads; a T1 file names its own data");
    }
    return t1::gather(name, size_requests);
  }
  ProblemBundle bundle{.format = ProblemFormat::plugin,
                       .path = name,
                       .size_requests = size_requests,
                       .binary_files = {{name, read_file(library->file)}}};
  if (library->member) {
    if (!input_requests.empty()) {
      throw InputError(name + ": takes no --input");
    }
    bundle.inputs["name"] = *library->member;
    bundle.binary_files[*library->member] = *library->member;
  }
  for (const std::string& request : input_requests) {
    add_input(request, bundle);
  }
  return bundle;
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

SpaceDefinition read_space(const std::string& name, const std::vector<std::string>& size_requests,
                           const std::vector<std::string>& input_requests) {
  if (!find_library(name) && input_requests.empty()) {
    return t1::read_space(name, size_requests);
  }
  return describe_problem(gather_problem(name, size_requests, input_requests)).space;
}

}  // namespace portune::worker
