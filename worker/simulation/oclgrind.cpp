// Finds Oclgrind, and says how to start it.
#include <unistd.h>

#include <filesystem>
#include <optional>

#include "core/support/environment.hpp"
#include "core/support/text.hpp"
#include "worker/host/installation.hpp"
#include "worker/simulation/simulation.hpp"

namespace portune::worker {
namespace {

std::optional<std::filesystem::path> find_oclgrind() {
  const std::string folders = environment_variable("PATH").value_or("");
  for (const std::filesystem::path folder : split(folders, ':')) {
    if (std::filesystem::path program = folder / "oclgrind"; access(program.c_str(), X_OK) == 0) {
      return program;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string obstacle_to_simulation() {
  return find_oclgrind() ? "" : "there is no oclgrind on the PATH";
}

std::vector<std::string> oclgrind_wrapper() {
  // Whatever a real device has run must fit.
  const std::string plenty = std::to_string(1 << 30);
  // Oclgrind would optimise for size, and so keep loops and arrays that vendors' compilers remove.
  return {find_oclgrind().value(),
          "--plugins",
          oclgrind_plugin(),
          "--build-options",
          "-O2",
          "--max-wgsize",
          "65536",
          "--local-mem-size",
          plenty,
          "--constant-mem-size",
          plenty,
          "--max-errors",
          "1"};
}

}  // namespace portune::worker
