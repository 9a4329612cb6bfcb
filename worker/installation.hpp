// The parts of portune that lie beside the running program, in a build tree or installed.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace portune::worker {

[[nodiscard]] std::filesystem::path executor_program();
[[nodiscard]] std::filesystem::path oclgrind_plugin();

/// The libraries of the built-in workloads, by names such as "rodinia/hotspot".
[[nodiscard]] std::map<std::string, std::filesystem::path> built_in_workloads();

/// The libraries that each make a whole suite, by its name. One is told which workload to be
/// through its input "name". The suite's manifest lies beside it, as a .json file.
[[nodiscard]] std::map<std::string, std::filesystem::path> built_in_generators();

}  // namespace portune::worker
