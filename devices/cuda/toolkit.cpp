#include "devices/cuda/toolkit.hpp"

#include "core/support/environment.hpp"

namespace portune::devices::cuda {

namespace fs = std::filesystem;

std::vector<fs::path> toolkit_folders() {
  std::vector<fs::path> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const std::string folder = environment_variable(variable).value_or(""); !folder.empty()) {
      folders.emplace_back(folder);
    }
  }
  folders.emplace_back("/usr/local/cuda");
  return folders;
}

SharedLibrary load_from_toolkit(const std::string& soname) {
  SharedLibrary library(soname);
  for (const fs::path& toolkit : toolkit_folders()) {
    for (const char* folder : {"lib64", "lib"}) {
      if (!library.is_loaded()) {
        library = SharedLibrary(toolkit / folder / soname);
      }
    }
  }
  return library;
}

fs::path file_defining(const SharedLibrary& library, const char* symbol) {
  Dl_info found{};
  std::error_code gone;
  return dladdr(library.symbol<void>(symbol), &found) != 0 ? fs::canonical(found.dli_fname, gone)
                                                           : fs::path();
}

std::vector<fs::path> header_folders(const fs::path& library_folder) {
  std::vector<fs::path> toolkits = toolkit_folders();
  toolkits.insert(toolkits.begin(), library_folder.parent_path());
  // Where distributions' own packages put it.
  toolkits.emplace_back("/usr");
  for (const fs::path& toolkit : toolkits) {
    if (std::error_code unreadable; fs::exists(toolkit / "include/cuda_fp16.h", unreadable)) {
      // Version 13 moved CUB and libcu++ into the second.
      return {toolkit / "include", toolkit / "include/cccl"};
    }
  }
  return {};
}

}  // namespace portune::devices::cuda
