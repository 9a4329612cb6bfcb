#include "cli/output_file.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "core/error.hpp"
#include "store/data.hpp"
#include "store/files.hpp"
#include "store/journal.hpp"

namespace portune::cli {
namespace {

namespace fs = std::filesystem;

void check_output(const fs::path& output, std::span<const std::string> inputs) {
  if (std::error_code absent; !output.has_filename() || fs::is_directory(output, absent)) {
    throw InputError(fmt::format("-o '{}' does not name a file", output.string()));
  }
  // Names are compared, since a live run's files are replaced all the time.
  std::error_code unreachable;
  const fs::path target = fs::weakly_canonical("." / output, unreachable);
  for (const std::string& input : inputs) {
    const fs::path run_file = fs::canonical(input, unreachable);
    if (!run_file.empty() && (target == run_file || target == store::journal_path(run_file))) {
      throw InputError(fmt::format("-o {} would overwrite the data being read", output.string()));
    }
  }
  const bool has_results_name = target.extension() == ".h5" || target.extension() == ".journal";
  if ((has_results_name && fs::exists(target, unreachable)) || store::is_hdf5(target)) {
    throw InputError(fmt::format("-o {} would overwrite a results file", output.string()));
  }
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

void write_output(const std::string& output, std::span<const std::string> inputs,
                  const Document& document) {
  if (std::error_code absent; fs::is_other(output, absent)) {
    write_in_place(document, output);
    return;
  }
  const fs::path target = store::follow_links(output);
  check_output(target, inputs);
  store::Replacement file(target);
  document([&](std::string_view piece) { file.append(piece); });
  file.install();
}

}  // namespace portune::cli
