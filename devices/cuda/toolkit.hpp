// Where the CUDA toolkit's files are. Its installers rarely tell the loader.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/support/shared_library.hpp"

namespace portune::devices::cuda {

/// The folders that may hold a toolkit: $CUDA_HOME, $CUDA_PATH and /usr/local/cuda.
[[nodiscard]] std::vector<std::filesystem::path> toolkit_folders();

/// From the loader's path, or else from a toolkit.
[[nodiscard]] SharedLibrary load_from_toolkit(const std::string& soname);

/// The file of the loaded library that defines `symbol`, with all links followed.
[[nodiscard]] std::filesystem::path file_defining(const SharedLibrary& library, const char* symbol);

/// The folders of the toolkit's headers, preferring those that belong to the libraries in
/// `library_folder`. None if they are not installed.
[[nodiscard]] std::vector<std::filesystem::path> header_folders(
    const std::filesystem::path& library_folder);

}  // namespace portune::devices::cuda
