#pragma once

#include <filesystem>
#include <string>

namespace portune::store {

/// The text of a file or a pipe, gunzipped if need be, less any byte order mark. Throws InputError
/// if it cannot be read or holds more than 512 MiB.
[[nodiscard]] std::string read_contents(const std::filesystem::path& path);

}  // namespace portune::store
