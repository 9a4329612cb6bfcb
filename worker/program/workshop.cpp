#include "worker/program/workshop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/results/session_terms.hpp"
#include "core/support/digest.hpp"
#include "core/support/file_io.hpp"
#include "devices/build_log.hpp"
#include "devices/program_devices.hpp"
#include "worker/host/scratch.hpp"
#include "worker/program/text_comparison.hpp"
#include "worker/program/work_folder.hpp"

namespace portune::worker {
namespace {

constexpr std::uintmax_t most_output_mebibytes = 1024;
/// Of what a failed command printed.
constexpr std::size_t most_bytes_explained = std::size_t{1} << 20U;

/// A placeholder that cannot be worked out for these values makes them invalid.
template <class Function>
auto or_invalid(const Function& function) {
  try {
    return function();
  } catch (const InputError& error) {
    throw ConfigurationFailure(Status::invalid, error.what());
  }
}

/// As one would type it, for those who look into a build.
std::string shell_line(const program::Command& command) {
  const auto quoted = [](const std::string& word) {
    const bool is_plain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
      return std::isalnum(letter) != 0 ||
             std::string_view("_-+=.,:/@").find(static_cast<char>(letter)) !=
                 std::string_view::npos;
    });
    return is_plain ? word : "'" + boost::replace_all_copy(word, "'", R"('\'')") + "'";
  };
  std::vector<std::string> words;
  for (const auto& [name, value] : command.environment) {
    words.push_back(name + '=' + quoted(value));
  }
  std::ranges::transform(command.words, std::back_inserter(words), quoted);
  return fmt::format("{}\n", fmt::join(words, " "));
}

/// Its own variables win.
program::Command with_variables(program::Command command, program::Variables further) {
  command.environment.merge(further);
  return command;
}

/// The first line that announces an error, or else the last.
std::string_view telling_line(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  const std::size_t within =
      std::min({text.find("rror:"), text.find("ERROR"), text.find("received signal"), text.size()});
  const std::string_view from_start = text.substr(text.rfind('\n', within) + 1);
  return from_start.substr(0, from_start.find('\n'));
}

/// Of all that a build finds in its folder, and all that it runs.
std::string build_label(const program::Recipe& recipe, const program::Build& build) {
  std::string files;
  for (const auto& [path, file] : recipe.plain_files()) {
    files += fmt::format("{} {}\n", path, file.digest);
  }
  return digest(files + wire::encode(build));
}

std::set<std::string> files_read(const program::Outputs& outputs) {
  std::set<std::string> names;
  for (const program::OutputCheck& check : outputs.checks) {
    names.insert(check.output);
  }
  for (const program::Reading* reading : outputs.readings()) {
    names.insert(reading->output);
  }
  names.erase(program::standard_output);
  names.erase(program::standard_error);
  return names;
}

}  // namespace

Workshop::Workshop(const ProblemBundle& bundle, const request::Open& opening,
                   const CommandRunner& runner, Pulse pulse)
    : m_specification(program::load(bundle)),
      m_runner(runner),
      m_pulse(std::move(pulse)),
      m_settings(opening.settings),
      m_is_compiler(opening.role == request::Role::compiler),
      m_scratch(std::filesystem::path(opening.bundle_file).parent_path()) {
  prepare_work_folders(m_scratch);
  for (const program::Tool& tool : m_specification.tools) {
    if (program::digest_here(tool) != tool.digest) {
      m_notes.push_back(
          fmt::format("'{}' on {} differs from the one that rank 0 found at the start", tool.name,
                      host_name()));
    }
  }
  if (!m_is_compiler) {
    m_device_variables = devices::variables_for(opening.device);
  }
  // Within one size, a pool of compilers remembers its builds itself.
  if ((is_one_of_many(bundle) || !m_is_compiler) && !m_settings.keep_builds) {
    m_shelf.emplace(m_scratch, opening.device.device_class);
  }
}

Reply Workshop::serve(const request::Compile& request) const {
  const program::Recipe& recipe = m_specification.recipe;
  try {
    const program::Build build =
        or_invalid([&] { return recipe.build_for(request.configuration); });
    std::string log;
    reply::Built built = find_or_make(recipe, build, log);
    if (m_settings.keep_builds) {
      built.kept = build.sources;
      built.kept["build.log"] = log;
      built.kept["run.txt"] =
          shell_line(or_invalid([&] { return recipe.run_for(request.configuration); }));
    }
    return built;
  } catch (const ConfigurationFailure& failure) {
    return reply::Built{Measurement::failure(failure.status(), failure.what())};
  }
}

BuiltRecipe Workshop::prepare(const program::Recipe& recipe, const Candidate& candidate) const {
  program::Build build = or_invalid([&] { return recipe.build_for(candidate.configuration); });
  program::Command run = or_invalid([&] { return recipe.run_for(candidate.configuration); });
  Binaries products = candidate.binaries;
  if (products.empty()) {
    std::string log;
    reply::Built built = find_or_make(recipe, build, log);
    if (built.measurement.status != Status::ok) {
      throw ConfigurationFailure(built.measurement.status, built.measurement.reason);
    }
    products = std::move(built.binaries);
  }
  return {&recipe, std::move(build.sources), std::move(products), std::move(run)};
}

ProgramRun Workshop::run(const BuiltRecipe& built, Seconds limit) const {
  // The limit is kept here, so that a timeout does not cost this process and its references.
  m_pulse(Activity::host);
  const WorkFolder folder(m_scratch, built.recipe->plain_files(), built.sources, built.products);
  const std::set<std::string> files = files_read(m_specification.outputs);
  for (const std::string& name : files) {
    // The build may have left one.
    std::error_code absent;
    std::filesystem::remove(folder.path() / name, absent);
  }
  ProgramRun run{m_runner.run(
      with_variables(with_variables(built.run, m_device_variables), folder.variables()),
      folder.path(), limit)};
  run.outputs[program::standard_output] = std::move(run.result.out);
  run.outputs[program::standard_error] = std::move(run.result.err);
  for (const std::string& name : files) {
    const std::filesystem::path file = folder.path() / name;
    std::error_code absent;
    const std::uintmax_t bytes = std::filesystem::file_size(file, absent);
    if (absent || !run.result.succeeded()) {
      continue;
    }
    if (bytes > most_output_mebibytes << 20U) {
      throw ConfigurationFailure(
          Status::runtime_failed,
          fmt::format("'{}' is larger than the limit of {} MiB", name, most_output_mebibytes));
    }
    run.outputs[name] = read_file(file);
  }
  return run;
}

reply::Built Workshop::find_or_make(const program::Recipe& recipe, const program::Build& build,
                                    std::string& log) const {
  if (build.commands.empty()) {
    return {};
  }
  const std::string label = build_label(recipe, build);
  if (std::optional<reply::Built> shelved = m_shelf ? m_shelf->find(label) : std::nullopt) {
    shelved->is_from_shelf = true;
    return *std::move(shelved);
  }
  reply::Built built;
  try {
    built.binaries = make(recipe, build, log);
  } catch (const ConfigurationFailure& failure) {
    built.measurement = Measurement::failure(failure.status(), failure.what());
    built.programs_failed = true;
  }
  if (m_shelf) {
    m_shelf->keep(label, built);
  }
  return built;
}

Binaries Workshop::make(const program::Recipe& recipe, const program::Build& build,
                        std::string& log) const {
  // A compiler may be paused, so only its rank can tell how long it has worked.
  m_pulse(m_is_compiler ? Activity::compiling : Activity::host);
  const auto limit = m_is_compiler ? std::nullopt : std::optional(m_settings.compile_timeout);
  const WorkFolder folder(m_scratch, recipe.plain_files(), build.sources);
  for (const program::Command& command : build.commands) {
    const CommandResult result =
        m_runner.run(with_variables(command, folder.variables()), folder.path(), limit);
    const std::string messages =
        result.err.substr(0, most_bytes_explained) + result.out.substr(0, most_bytes_explained);
    log += "$ " + shell_line(command) + messages;
    if (!result.succeeded()) {
      const bool has_spoken = result.end == CommandResult::End::exited;
      const std::string error = has_spoken ? one_line(devices::first_error(messages)) : "";
      throw ConfigurationFailure(
          result.end == CommandResult::End::timed_out ? Status::timeout : Status::compile_failed,
          error.empty() ? describe_end(command, result) : error);
    }
  }
  return folder.products();
}

std::string reason_for(const BuiltRecipe& built, const ProgramRun& run) {
  std::string end = describe_end(built.run, run.result);
  if (run.result.end == CommandResult::End::timed_out) {
    return end;
  }
  std::string_view line = telling_line(run.outputs.at(program::standard_error));
  if (line.empty() && run.result.end == CommandResult::End::exited) {
    line = telling_line(run.outputs.at(program::standard_output));
  }
  return line.empty() ? end : fmt::format("{}: {}", end, one_line(line));
}

}  // namespace portune::worker
