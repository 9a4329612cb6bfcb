#include "worker/executor/load_problem.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>
#include <map>

#include "core/error.hpp"
#include "core/language.hpp"
#include "core/space/activity.hpp"
#include "core/support/api_fields.hpp"
#include "core/support/digest.hpp"
#include "core/support/file_io.hpp"
#include "core/support/shared_library.hpp"
#include "core/t1/t1.hpp"
#include "core/workload/padding.hpp"
#include "core/workload/remarks.hpp"
#include "portune/plugin.hpp"
#include "worker/executor/comparison.hpp"
#include "worker/executor/plugin_setup.hpp"

namespace portune::worker {
namespace {

using portune::loader::PluginEntry;

/// From memory, since scratch folders are often mounted without the right to execute.
const PluginEntry& load_entry(const std::string& library) {
  // The descriptor stays open, because the loader knows a library by its path.
  const int file = memfd_create("workload", MFD_CLOEXEC);
  if (file < 0) {
    throw_errno("cannot hold the workload in memory");
  }
  const std::string path = fmt::format("/proc/self/fd/{}", file);
  write_file(path, library);
  const SharedLibrary loaded(path);
  if (!loaded.is_loaded()) {
    const std::string& error = loaded.error();
    throw InputError("cannot be loaded: " +
                     (error.starts_with(path) ? error.substr(path.size() + 2) : error));
  }
  const auto* entry = loaded.symbol<const PluginEntry>("portune_workload");
  if (entry == nullptr) {
    throw InputError("is no workload: it lacks PORTUNE_WORKLOAD");
  }
  constexpr PluginEntry own;
  if (entry->abi_version != own.abi_version) {
    throw InputError(fmt::format("was built for plug-in version {}, and this is {}; build it again",
                                 entry->abi_version, own.abi_version));
  }
  if (entry->type_sizes != own.type_sizes) {
    throw InputError(
        "was built with another C++ standard library than portune's; build it again without "
        "-stdlib=libc++, _GLIBCXX_DEBUG or _GLIBCXX_USE_CXX11_ABI=0");
  }
  return *entry;
}

struct LoadedLibrary {
  const PluginEntry* entry = nullptr;
  std::string digest;
};

/// A library is never unloaded, and one process may serve thousands of sizes.
const LoadedLibrary& load_once(const std::string& library) {
  static std::map<std::string, LoadedLibrary> loaded;
  if (!loaded.contains(library)) {
    loaded.emplace(library, LoadedLibrary{&load_entry(library), digest(library)});
  }
  return loaded.at(library);
}

void validate(const Declaration& declaration) {
  if (declaration.extent < 1) {
    throw InputError(fmt::format("the extent is {}, and must be 1 or more", declaration.extent));
  }
  for (const Buffer& buffer : declaration.buffers) {
    if (buffer.length == 0 || buffer.halo < 0) {
      throw InputError(fmt::format("buffer '{}' is empty or has a negative halo", buffer.name));
    }
    if (buffer.distribution == Distribution::partitioned &&
        buffer.length % static_cast<std::size_t>(declaration.extent) != 0) {
      throw InputError(fmt::format("the {} elements of buffer '{}' do not make {} equal slices",
                                   buffer.length, buffer.name, declaration.extent));
    }
  }
}

ProblemDescription describe(const Declaration& declaration, const std::vector<Size>& sizes) {
  ProblemDescription description{.name = declaration.name,
                                 .space = {declaration.parameters, declaration.conditions},
                                 .work = declaration.work};
  std::string size_text;
  for (const Size& size : sizes) {
    description.sizes[size.name] = size.value;
    description.space.constants[size.name] = size.value;
    description.space.size_names.push_back(size.name);
    size_text += fmt::format("{}{}={}", size_text.empty() ? "" : ",", size.name, size.value);
  }
  description.identity["sizes"] = size_text;
  resolve_activities(description.space);
  description.compares_outputs = std::ranges::any_of(declaration.buffers, is_checked_output);
  for (const Buffer& buffer : declaration.buffers) {
    if (is_checked_output(buffer) && buffer.check.expected == Expected::default_configuration) {
      description.outputs_without_reference.push_back(buffer.name);
    }
  }
  return description;
}

/// The root knows one space, and one set of outputs, for all devices.
void require_same_problem(const Declaration& first, const Declaration& other, Language language) {
  const auto shape = [](const Declaration& declaration) {
    return wire::encode(declaration.parameters) + wire::encode(declaration.conditions) +
           wire::encode(declaration.buffers);
  };
  if (shape(first) != shape(other)) {
    throw InputError(fmt::format("it declares other parameters, conditions or buffers for {}",
                                 to_text(language)));
  }
}

Problem load_plugin(const ProblemBundle& bundle, std::optional<Language> language) {
  const LoadedLibrary& library = load_once(bundle.binary_files.at(bundle.path));
  const PluginEntry& entry = *library.entry;
  PluginSetup setup(bundle, language);
  // Not in an initialiser: if that throws, g++ 12 destroys the description twice.
  Problem problem;
  problem.workload.reset(entry.create(setup));
  const Declaration declaration = problem.workload->declare();
  validate(declaration);
  problem.description = describe(declaration, setup.finish());
  problem.description.languages = setup.languages();
  if (const auto* remarking = dynamic_cast<const Remarks*>(problem.workload.get())) {
    problem.description.notes = remarking->remarks();
  }
  if (!language) {
    for (const Language other : std::span(setup.languages()).subspan(1)) {
      PluginSetup other_setup(bundle, other);
      const std::unique_ptr<Workload> workload(entry.create(other_setup));
      require_same_problem(declaration, workload->declare(), other);
    }
  }
  problem.description.identity["workload library"] = library.digest;
  for (const auto& [name, path] : bundle.inputs) {
    problem.description.identity["input " + name] = digest(bundle.binary_files.at(path));
  }
  for (const auto& [name, value] : bundle.arguments) {
    problem.description.identity["argument " + name] = value;
  }
  if (!bundle.source.empty()) {
    problem.description.identity["source"] = digest(bundle.source);
  }
  return problem;
}

Problem load_as_written(const ProblemBundle& bundle, std::optional<Language> language) {
  if (bundle.format == ProblemFormat::t1) {
    return t1::load(bundle, language);
  }
  try {
    return load_plugin(bundle, language);
  } catch (const SystemError&) {
    throw;
  } catch (const std::exception& error) {
    // A compiler's message names the file already, with the line.
    const std::string_view message = error.what();
    throw InputError(message.starts_with(bundle.path + ':')
                         ? std::string(message)
                         : fmt::format("{}: {}", bundle.path, message));
  }
}

}  // namespace

Problem load_problem(const ProblemBundle& bundle, std::optional<Language> language) {
  Problem problem = load_as_written(bundle, language);
  if (bundle.padded) {
    add_padding(problem);
  }
  return problem;
}

}  // namespace portune::worker
