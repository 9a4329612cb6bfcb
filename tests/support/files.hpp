#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace portune::testing {

/// A fresh folder that is removed with everything in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return m_path; }
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const {
    return m_path / name;
  }
  /// Creates the file and the folders above it, and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view contents);

 private:
  std::filesystem::path m_path;
};

[[nodiscard]] std::string read_file(const std::filesystem::path& path);

[[nodiscard]] std::filesystem::path source_path(const std::filesystem::path& relative);
[[nodiscard]] std::filesystem::path build_path(const std::filesystem::path& relative);
/// Public data, which may be absent. docs/public-data.md says where it is sought.
[[nodiscard]] std::filesystem::path public_data_path(const std::filesystem::path& relative);

}  // namespace portune::testing
