// The parts of portune that lie beside the running program, in a build tree or installed.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace portune::worker {

inline constexpr const char* stencil_extension = ".imcl";

[[nodiscard]] std::filesystem::path executor_program();
[[nodiscard]] std::filesystem::path oclgrind_plugin();
/// The library that makes a workload of the stencil in SourceSetup::source.
[[nodiscard]] std::filesystem::path stencil_compiler();

/// The libraries and stencils of the built-in workloads, by names such as "rodinia/hotspot".
[[nodiscard]] std::map<std::string, std::filesystem::path> built_in_workloads();

/// The libraries that each make a whole suite, by its name. One is told which workload to be
/// through its input "name". The suite's manifest lies beside it, as a .json file.
[[nodiscard]] std::map<std::string, std::filesystem::path> built_in_generators();

}  // namespace portune::worker
