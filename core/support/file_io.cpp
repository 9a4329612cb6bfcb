#include "core/support/file_io.hpp"

#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

#include "core/error.hpp"
#include "core/support/digest.hpp"

namespace portune {

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw_errno("cannot read " + path.string());
  }
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << contents << std::flush)) {
    throw_errno("cannot write " + path.string());
  }
}

void publish_file(const std::filesystem::path& path, std::string_view contents) {
  const std::filesystem::path draft = path.parent_path() / ("draft-" + unique_name());
  try {
    std::error_code told_by_the_write;
    std::filesystem::create_directories(path.parent_path(), told_by_the_write);
    write_file(draft, contents);
    std::filesystem::rename(draft, path);
  } catch (const std::runtime_error& error) {
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    throw SystemError(error.what());
  }
}

}  // namespace portune
