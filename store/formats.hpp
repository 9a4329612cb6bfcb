// How our HDF5 files say what they are. docs/results.md has the promise that goes with a version.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

#include "store/hdf5/group.hpp"

namespace portune::store {

inline constexpr std::string_view run_format = "portune run";
inline constexpr std::string_view model_format = "portune model";

/// Whether `path` is an intact HDF5 file that says that it has this format.
[[nodiscard]] bool has_format(const std::filesystem::path& path, std::string_view format);

void declare_format(hdf5::Group& root, std::string_view format, std::uint32_t version);

/// Throws InputError, naming the file, if `found` is above `newest`.
void require_known_version(const std::filesystem::path& path, std::string_view kind,
                           std::uint32_t found, std::uint32_t newest);

/// Hands the file's root to `read`. False, and nothing is read, if it has another format. Throws
/// InputError, naming the file, if it is missing, newer or damaged, which is also what any
/// InputError from `read` means.
[[nodiscard]] bool read_as(const std::filesystem::path& path, std::string_view format,
                           std::uint32_t newest_version,
                           const std::function<void(const hdf5::Group&)>& read);

}  // namespace portune::store
