// Whole files as bytes.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace portune {

/// All throw SystemError, naming the file and the cause.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view contents);
/// For caches that processes share: makes the folder, and no reader finds half of the file.
void publish_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace portune
