#include "store/data.hpp"

#include <fmt/core.h>

#include <fstream>
#include <string_view>

#include "core/error.hpp"
#include "store/formats.hpp"
#include "store/import/contents.hpp"
#include "store/import/readers.hpp"
#include "store/import/untimed_csv.hpp"
#include "store/model_file.hpp"
#include "store/run_file.hpp"

namespace portune::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view hdf5_signature = "\x89HDF";

std::string problem_named_by(const fs::path& path) {
  return fs::absolute(path).lexically_normal().parent_path().filename();
}

std::string device_named_by(const fs::path& path) {
  constexpr std::string_view t4_mark = "_T4";
  std::string name = (path.extension() == ".gz" ? path.stem() : path).stem();
  if (name.ends_with(t4_mark)) {
    name.resize(name.size() - t4_mark.size());
  }
  return name;
}

bool is_json(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  return start != std::string_view::npos && text[start] == '{';
}

std::string_view read_json(const JsonFile& file, Recording& recording) {
  const bool ends_in_cache_header =
      file.list_key().empty() && file.cut_line() && file.header().find("device_name");
  if (file.list_key() == "cache" || ends_in_cache_header) {
    read_kernel_tuner_cache(file, recording);
    return "Kernel Tuner cache";
  }
  // The other tools write their files in one go, so a part of one is damage.
  if (const std::optional<std::size_t> line = file.cut_line()) {
    throw InputError(fmt::format("line {}: the JSON ends early", *line));
  }
  if (file.list_key() == "Results") {
    read_ktt_json(file, recording);
    return "KTT JSON";
  }
  if (file.list_key() == "results") {
    read_t4(file, recording);
    return "T4";
  }
  if (file.header().find("ConfigurationSpace")) {
    throw InputError("this is a problem, not results; `portune tune` makes results of it");
  }
  throw InputError(
      "this JSON has no list of results: T4's 'results', KTT's 'Results' or Kernel Tuner's "
      "'cache'");
}

std::string_view read_text(std::string_view text, LeadingColumns leading, Recording& recording) {
  if (text.empty()) {
    throw InputError("the file is empty");
  }
  if (text.starts_with(hdf5_signature)) {
    throw InputError("an HDF5 file cannot be read through gzip or a pipe; unpack it first");
  }
  if (text.find('\0') != std::string_view::npos) {
    throw InputError("this is not a portune results file, nor CSV or JSON in UTF-8");
  }
  return is_json(text) ? read_json(JsonFile(text), recording) : read_csv(text, leading, recording);
}

DataFile record_text(const fs::path& path, std::string_view text, const FallbackNames& names,
                     LeadingColumns leading) {
  Recording recording(path, names.problem.value_or(problem_named_by(path)),
                      names.device.value_or(device_named_by(path)));
  try {
    const std::string_view format = read_text(text, leading, recording);
    return std::move(recording).finish(format);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace

bool is_hdf5(const fs::path& path) {
  std::string start(hdf5_signature.size(), '\0');
  if (std::error_code absent; fs::is_regular_file(path, absent)) {
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  }
  return start == hdf5_signature;
}

Run read_data(const fs::path& path) { return read_data_file(path).run; }

DataFile read_data_file(const fs::path& path, const FallbackNames& names, LeadingColumns leading) {
  if (is_model_file(path)) {
    throw InputError(fmt::format(
        "{} holds a model, not results; `portune predict` and --model take it", path.string()));
  }
  if (std::error_code unreachable; fs::is_directory(path, unreachable)) {
    throw InputError(path.string() + " is a folder, not results; name the files in it");
  }
  if (is_hdf5(path)) {
    return {.run = read_run(path), .format = std::string(run_format)};
  }
  return record_text(path, read_contents(path), names, leading);
}

DataFile read_launches(const fs::path& path) {
  if (is_hdf5(path)) {
    return read_data_file(path);
  }
  const std::string text = read_contents(path);
  std::optional<std::string> table;
  try {
    table = is_json(text) || text.find('\0') != std::string::npos ? std::nullopt
                                                                  : with_empty_times(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
  return record_text(path, table.value_or(text), table ? FallbackNames{"", ""} : FallbackNames{},
                     LeadingColumns::parameters_if_telling);
}

}  // namespace portune::store
