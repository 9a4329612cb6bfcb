#include "tests/support/files.hpp"

#include <fstream>
#include <sstream>

#include "core/error.hpp"
#include "core/support/digest.hpp"
#include "core/support/environment.hpp"

namespace portune::testing {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder()
    : m_path(fs::temp_directory_path() / ("test-" + unique_name().substr(0, 8))) {
  fs::create_directory(m_path);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(m_path, ignored);
}

fs::path TemporaryFolder::write(const fs::path& name, std::string_view contents) {
  fs::path path = m_path / name;
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << contents;
  return path;
}

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw_errno("cannot read " + path.string());
  }
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

fs::path source_path(const fs::path& relative) { return fs::path(PORTUNE_SOURCE_DIR) / relative; }

fs::path build_path(const fs::path& relative) { return fs::path(PORTUNE_BINARY_DIR) / relative; }

fs::path public_data_path(const fs::path& relative) {
  return source_path(environment_variable("PORTUNE_PUBLIC_DATA").value_or("../shared/data")) /
         relative;
}

}  // namespace portune::testing
