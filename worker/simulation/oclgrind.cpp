#include "worker/simulation/oclgrind.hpp"

#include "core/program/tools.hpp"
#include "worker/host/installation.hpp"

namespace portune::worker {

std::string obstacle_to_simulation() {
  return program::find_tool("oclgrind") ? "" : "there is no oclgrind on the PATH";
}

std::vector<std::string> oclgrind_wrapper() {
  // Whatever a real device has run must fit.
  const std::string plenty = std::to_string(1 << 30);
  // Oclgrind would optimise for size, and so keep loops and arrays that vendors' compilers remove.
  return {program::find_tool("oclgrind").value(),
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
