#include "devices/opencl/register_counts.hpp"

#include <filesystem>
#include <fstream>

#include "core/error.hpp"
#include "core/support/digest.hpp"
#include "core/support/environment.hpp"
#include "core/support/file_io.hpp"
#include "core/support/text.hpp"
#include "devices/build_log.hpp"

namespace portune::devices::opencl {
namespace {

namespace fs = std::filesystem;

RegisterCounts counts_in(std::string_view log) {
  RegisterCounts counts;
  std::string kernel;
  for (const std::string_view line : split(log, '\n')) {
    if (line.find("Compiling entry function '") != std::string_view::npos) {
      kernel = split(line, '\'').at(1);
    } else if (const std::optional<int> registers = registers_used(line)) {
      counts.emplace(kernel, *registers);
    }
  }
  return counts;
}

void keep(const RegisterCounts& counts, const fs::path& path) {
  std::string lines;
  for (const auto& [kernel, registers] : counts) {
    lines += kernel + ' ' + std::to_string(registers) + '\n';
  }
  try {
    publish_file(path, lines);
  } catch (const SystemError&) {
    // The driver's cache then fails too, and every build has its log.
  }
}

RegisterCounts recall(const fs::path& path) {
  RegisterCounts counts;
  std::ifstream file(path);
  std::string kernel;
  for (std::int64_t registers = 0; file >> kernel >> registers;) {
    counts.emplace(kernel, registers);
  }
  return counts;
}

}  // namespace

RegisterCounts register_counts(std::string_view log, std::string_view binary) {
  RegisterCounts counts = counts_in(log);
  if (const std::optional<std::string> cache = environment_variable("CUDA_CACHE_PATH")) {
    const fs::path path = fs::path(*cache) / "portune" / digest(binary);
    if (counts.empty()) {
      return recall(path);
    }
    keep(counts, path);
  }
  return counts;
}

}  // namespace portune::devices::opencl
