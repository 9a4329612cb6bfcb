// The contents of an argument or a reference that come from a file.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "core/arrays/npy.hpp"
#include "core/t1/data_type.hpp"
#include "core/t1/files.hpp"

namespace portune::t1 {

/// Refers to the bundle. Making one checks the file's type, and reads none of its elements.
class FileData {
 public:
  /// Raw bytes or a .npy file. `node` is the argument or the reference.
  [[nodiscard]] static FileData from_file(const Node& node, const DataType& type, Files& files);
  [[nodiscard]] static FileData from_hdf5(const Node& node, const DataType& type, Files& files);

  /// In T1 elements. It is at least 1, so that `require_size` refuses an empty file.
  [[nodiscard]] std::size_t size() const;
  void require_size(std::size_t size) const;

  void write(std::span<std::byte> target) const;
  /// Equal texts mean equal contents for one type.
  [[nodiscard]] std::string meaning() const;

 private:
  FileData(const Node& source, DataType type, DataFile file, bool is_array);

  void require_type() const;
  [[nodiscard]] std::string_view elements() const;
  /// Of one T1 element in the file, which may lack the padding that it has in memory.
  [[nodiscard]] std::size_t stored_bytes() const;

  Place m_place;
  /// The file and the dataset, for messages.
  std::string m_label;
  DataType m_type;
  DataFile m_file;
  /// Absent for raw bytes.
  std::optional<NpyView> m_array;
};

}  // namespace portune::t1
