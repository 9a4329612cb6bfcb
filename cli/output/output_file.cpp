#include "cli/output/output_file.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <utility>

#include "core/error.hpp"
#include "store/data.hpp"
#include "store/files.hpp"
#include "store/journal.hpp"

namespace portune::cli {
namespace {

namespace fs = std::filesystem;

/// The name that `path` has, or will have once it is written.
fs::path full_name(const std::string& path) {
  std::error_code unreachable;
  return fs::weakly_canonical("." / store::follow_links(path), unreachable);
}

/// The file that `output` leads to, if it may be replaced.
fs::path checked_target(const std::string& output, std::span<const std::string> inputs,
                        std::string_view flag) {
  fs::path target = store::follow_links(output);
  std::error_code absent;
  if (!target.has_filename() || fs::is_directory(target, absent)) {
    throw InputError(fmt::format("{} '{}' does not name a file; add a file's name", flag, output));
  }
  // Names are compared, since a live run's files are replaced all the time.
  const fs::path name = full_name(output);
  for (const std::string& input : inputs) {
    const fs::path run_file = full_name(input);
    if (!run_file.empty() && (name == run_file || name == store::journal_path(run_file))) {
      throw InputError(
          fmt::format("{} {} would overwrite the data in use; name another file", flag, output));
    }
  }
  const bool has_results_name = name.extension() == ".h5" || name.extension() == ".journal";
  if ((has_results_name && fs::exists(name, absent)) || store::is_hdf5(name)) {
    throw InputError(
        fmt::format("{} {} would overwrite a results file; name another file", flag, output));
  }
  return target;
}

bool is_pipe_or_device(const std::string& output) {
  std::error_code absent;
  return fs::is_other(output, absent);
}

void write_in_place(const Document& document, const fs::path& output) {
  std::ofstream stream(output, std::ios::binary);
  document([&](std::string_view piece) {
    if (!(stream << piece << std::flush)) {
      store::throw_file_error("write", output);
    }
  });
}

}  // namespace

Document document_of(std::string text) {
  return [text = std::move(text)](const Write& write) { write(text); };
}

void check_output(const std::string& output, std::span<const std::string> inputs,
                  std::string_view flag) {
  if (!is_pipe_or_device(output)) {
    const store::Replacement trial(checked_target(output, inputs, flag));
  }
}

void write_output(const std::string& output, std::span<const std::string> inputs,
                  const Document& document, std::string_view flag) {
  if (is_pipe_or_device(output)) {
    write_in_place(document, output);
    return;
  }
  store::Replacement file(checked_target(output, inputs, flag));
  document([&](std::string_view piece) { file.append(piece); });
  file.install();
}

void emit(const std::optional<std::string>& output, std::span<const std::string> inputs,
          const Document& document) {
  if (output) {
    write_output(*output, inputs, document);
  } else {
    document([](std::string_view piece) { fmt::print("{}", piece); });
  }
}

void make_output_folder(const std::string& folder, std::string_view flag) {
  if (std::error_code error; !fs::create_directories(folder, error) && error) {
    throw InputError(
        fmt::format("{} {}: cannot make that folder: {}", flag, folder, error.message()));
  }
}

std::vector<std::string> paths_in(const ProblemBundle& bundle) {
  std::vector<std::string> paths;
  for (const auto* files : {&bundle.files, &bundle.binary_files}) {
    for (const auto& [path, contents] : *files) {
      paths.push_back(path);
    }
  }
  return paths;
}

}  // namespace portune::cli
