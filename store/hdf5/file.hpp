#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "store/hdf5/group.hpp"

namespace portune::store::hdf5 {

class File {
 public:
  /// For reading, without a lock. Nothing if the file is not in the HDF5 format.
  [[nodiscard]] static std::optional<File> open(const std::filesystem::path& path);
  /// Files are built in memory because the library does not recover from a failed write.
  [[nodiscard]] static File in_memory();

  [[nodiscard]] Group root() const;
  /// The bytes of a file in memory, valid until it is changed or destroyed.
  [[nodiscard]] std::string_view image();

 private:
  explicit File(Handle handle) : m_handle(std::move(handle)) {}

  Handle m_handle;
};

}  // namespace portune::store::hdf5
