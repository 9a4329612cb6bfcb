// Whole files as bytes.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace portune {

/// Both throw SystemError, naming the file and the cause.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace portune
