#include "core/file_io.hpp"

#include <fstream>
#include <sstream>
#include <utility>

#include "core/error.hpp"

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

}  // namespace portune
