#include "store/formats.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <optional>

#include "core/error.hpp"
#include "store/files.hpp"
#include "store/hdf5/file.hpp"

namespace portune::store {
namespace {

namespace fs = std::filesystem;

bool declares(const std::optional<hdf5::File>& file, std::string_view format) {
  return file && file->root().has_text("format") && file->root().text("format") == format;
}

[[noreturn]] void throw_damaged(const fs::path& path, const std::exception& cause) {
  throw InputError(fmt::format("{} is damaged: {}", path.string(), cause.what()));
}

}  // namespace

bool has_format(const fs::path& path, std::string_view format) {
  try {
    return declares(hdf5::File::open(path), format);
  } catch (const hdf5::Error&) {
    return false;
  }
}

void declare_format(hdf5::Group& root, std::string_view format, std::uint32_t version) {
  root.set("format", format);
  root.set("format_version", version);
}

void require_known_version(const fs::path& path, std::string_view kind, std::uint32_t found,
                           std::uint32_t newest) {
  if (found > newest) {
    throw InputError(fmt::format(
        "{} has {} version {}, but this portune reads up to version {}; use a newer portune",
        path.string(), kind, found, newest));
  }
}

bool read_as(const fs::path& path, std::string_view format, std::uint32_t newest_version,
             const std::function<void(const hdf5::Group&)>& read) {
  if (!has_regular_file(follow_links(path)) || ::access(path.c_str(), R_OK) != 0) {
    throw_file_error("read", path);
  }
  try {
    const std::optional<hdf5::File> file = hdf5::File::open(path);
    if (!declares(file, format)) {
      return false;
    }
    require_known_version(path, "format", file->root().number<std::uint32_t>("format_version"),
                          newest_version);
    try {
      read(file->root());
    } catch (const InputError& inconsistency) {
      throw_damaged(path, inconsistency);
    }
    return true;
  } catch (const hdf5::Error& error) {
    throw_damaged(path, error);
  }
}

}  // namespace portune::store
