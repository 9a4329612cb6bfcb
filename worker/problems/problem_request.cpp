#include "worker/problems/problem_request.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <optional>

#include "core/error.hpp"
#include "core/program/specification.hpp"
#include "core/support/file_io.hpp"
#include "core/support/similar_file.hpp"
#include "core/t1/t1.hpp"
#include "worker/host/installation.hpp"

namespace portune::worker {
namespace {

namespace fs = std::filesystem;

struct Library {
  fs::path file;
  /// For a generator: which of its workloads is meant.
  std::optional<std::string> member;
  /// For the stencil compiler: the file to compile.
  std::optional<fs::path> source;
};

void require_file(const fs::path& file) {
  if (std::error_code unreachable; !fs::exists(file, unreachable)) {
    throw InputError(file.string() + ": there is no such file" + suggest_file(file));
  }
}

/// The files that users give in a problem's place by mistake.
void refuse_other_kinds(const fs::path& file) {
  const fs::path extension = file.extension();
  if (std::error_code unreachable; fs::is_directory(file, unreachable)) {
    throw InputError(file.string() +
                     ": this is a folder; name a problem in it, or give it to `portune bench`");
  }
  if (extension == ".cl" || extension == ".cu") {
    throw InputError(
        fmt::format("{0}: this is a kernel, not a problem; `portune init {0}` writes one for it",
                    file.string()));
  }
  if (extension == ".h5" || extension == ".csv") {
    throw InputError(file.string() +
                     ": this is data, not a problem; give a .json, .imcl or .so file, or a name "
                     "that `portune list` shows");
  }
}

Library library_in(const fs::path& file) {
  require_file(file);
  refuse_other_kinds(file);
  return file.extension() == stencil_extension ? Library{stencil_compiler(), {}, file}
                                               : Library{file};
}

Library built_in_library(const std::string& name) {
  for (const auto& [suite, generator] : built_in_generators()) {
    if (name.starts_with(suite + '/')) {
      return {generator, name.substr(suite.size() + 1)};
    }
  }
  const std::map<std::string, fs::path> built_in = built_in_workloads();
  if (built_in.contains(name)) {
    return library_in(built_in.at(name));
  }
  for (const char* extension : {".json", ".imcl", ".so"}) {
    if (std::error_code absent; fs::is_regular_file(name + extension, absent)) {
      throw InputError(
          fmt::format("{0}: there is no such file; did you mean '{0}{1}'?", name, extension));
    }
  }
  std::vector<std::string> known;
  for (const auto& [workload, file] : built_in) {
    if (fs::path(workload).filename() == name) {
      throw InputError(
          fmt::format("{}: there is no such file; did you mean '{}'?", name, workload));
    }
    known.push_back(workload);
  }
  refuse_other_kinds(name);
  throw InputError(fmt::format("{}: neither a file nor a workload that `portune list` shows{}",
                               name, suggestion(name, known)));
}

/// The file of a built-in problem that is written in JSON; any other name as it is.
std::string t1_path_for(const std::string& name) {
  const std::map<std::string, fs::path> built_in = built_in_workloads();
  const auto found = built_in.find(name);
  std::error_code unreachable;
  return found != built_in.end() && found->second.extension() == ".json" &&
                 !fs::is_regular_file(name, unreachable)
             ? found->second.string()
             : name;
}

/// Nothing if the request is to be read as a T1 file.
std::optional<Library> find_library(const ProblemRequest& request) {
  const fs::path path = t1_path_for(request.name);
  if (path.extension() == ".so" || path.extension() == stencil_extension) {
    return library_in(path);
  }
  if (std::error_code unreachable;
      !path.has_extension() && !fs::is_regular_file(path, unreachable)) {
    return built_in_library(request.name);
  }
  require_file(path);
  refuse_other_kinds(path);
  if (!request.inputs.empty() || !request.arguments.empty()) {
    throw InputError(fmt::format("{}: {} is for workloads; a T1 file names its own data",
                                 request.name, request.inputs.empty() ? "--arg" : "--input"));
  }
  return std::nullopt;
}

/// `noun` is what stands after the equals sign.
std::map<std::string, std::string> assignments_in(const std::vector<std::string>& requests,
                                                  std::string_view flag, std::string_view noun) {
  std::map<std::string, std::string> assignments;
  for (const std::string& request : requests) {
    const std::size_t equals = request.find('=');
    if (equals == std::string::npos) {
      throw InputError(fmt::format("{}: '{}' is not of the form name={}", flag, request, noun));
    }
    if (!assignments.emplace(request.substr(0, equals), request.substr(equals + 1)).second) {
      throw InputError(fmt::format("{}: '{}' is given twice", flag, request.substr(0, equals)));
    }
  }
  return assignments;
}

std::string read_input(const std::string& path) {
  if (std::error_code unreachable; fs::is_directory(path, unreachable)) {
    throw InputError(fmt::format("--input: {} is a folder", path));
  }
  try {
    return read_file(path);
  } catch (const SystemError& error) {
    throw InputError(fmt::format("--input: {}", error.what()));
  }
}

std::string read_source(const fs::path& file) {
  try {
    return read_file(file);
  } catch (const SystemError& error) {
    throw InputError(error.what());
  }
}

}  // namespace

ProblemBundle gather_problem(const ProblemRequest& request) {
  const std::optional<Library> library = find_library(request);
  if (!library) {
    return t1::gather(t1_path_for(request.name), request.sizes, request.read_dataset);
  }
  ProblemBundle bundle{.format = ProblemFormat::plugin,
                       .path = request.name,
                       .size_requests = request.sizes,
                       .binary_files = {{request.name, read_file(library->file)}},
                       .inputs = assignments_in(request.inputs, "--input", "path"),
                       .arguments = assignments_in(request.arguments, "--arg", "value")};
  for (const auto& [name, path] : bundle.inputs) {
    if (path == request.name) {
      throw InputError(fmt::format("--input: {} is the problem itself", path));
    }
    bundle.binary_files[path] = read_input(path);
  }
  if (library->source) {
    bundle.source = read_source(*library->source);
    // A run keeps the text files, so that it can be repeated.
    bundle.files[request.name] = bundle.source;
  }
  if (library->member) {
    if (!request.inputs.empty()) {
      throw InputError(request.name + ": takes no --input");
    }
    bundle.inputs["name"] = *library->member;
    bundle.binary_files[*library->member] = *library->member;
  }
  return bundle;
}

bool names_program(const std::string& problem) {
  try {
    const std::optional<std::string> file = t1_file_of({problem});
    ProblemBundle bundle{.path = file.value_or("")};
    return file && program::is_program(t1::Files::gathering(bundle).description());
  } catch (const InputError&) {
    return false;
  }
}

std::optional<std::string> t1_file_of(const ProblemRequest& request) {
  return find_library(request) ? std::nullopt : std::optional(t1_path_for(request.name));
}

}  // namespace portune::worker
