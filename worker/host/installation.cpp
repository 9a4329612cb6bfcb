#include "worker/host/installation.hpp"

#include <set>

namespace portune::worker {
namespace {

namespace fs = std::filesystem;

fs::path private_folder() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / PORTUNE_PRIVATE_DIR;
}

std::map<std::string, fs::path> problems_in(const fs::path& folder,
                                            const std::set<fs::path>& extensions) {
  std::map<std::string, fs::path> problems;
  std::error_code not_installed;
  for (const fs::path& file : fs::recursive_directory_iterator(folder, not_installed)) {
    if (extensions.contains(file.extension())) {
      problems[file.lexically_relative(folder).replace_extension()] = file;
    }
  }
  return problems;
}

}  // namespace

fs::path executor_program() { return private_folder() / "portune-executor"; }

fs::path oclgrind_plugin() { return private_folder() / "portune-oclgrind.so"; }

fs::path stencil_compiler() { return private_folder() / "portune-stencil.so"; }

std::map<std::string, fs::path> built_in_workloads() {
  return problems_in(private_folder() / "workloads", {".so", stencil_extension, ".json"});
}

std::map<std::string, fs::path> built_in_generators() {
  return problems_in(private_folder() / "generators", {".so"});
}

}  // namespace portune::worker
