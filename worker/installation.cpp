#include "worker/installation.hpp"

namespace portune::worker {
namespace {

namespace fs = std::filesystem;

fs::path private_folder() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / PORTUNE_PRIVATE_DIR;
}

std::map<std::string, fs::path> libraries_in(const fs::path& folder) {
  std::map<std::string, fs::path> libraries;
  std::error_code not_installed;
  for (const fs::path& file : fs::recursive_directory_iterator(folder, not_installed)) {
    if (file.extension() == ".so") {
      libraries[file.lexically_relative(folder).replace_extension()] = file;
    }
  }
  return libraries;
}

}  // namespace

fs::path executor_program() { return private_folder() / "portune-executor"; }

fs::path oclgrind_plugin() { return private_folder() / "portune-oclgrind.so"; }

std::map<std::string, fs::path> built_in_workloads() {
  return libraries_in(private_folder() / "workloads");
}

std::map<std::string, fs::path> built_in_generators() {
  return libraries_in(private_folder() / "generators");
}

}  // namespace portune::worker
