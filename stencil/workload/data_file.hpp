// The files that `--input` gives to a stencil's images and arrays.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/arrays/array.hpp"
#include "portune/workload.hpp"
#include "stencil/language/stencil.hpp"

namespace portune::stencil {

/// A .npy, PGM or raw file. All errors are InputErrors that name the argument and the file.
class DataFile {
 public:
  /// The file's views must outlast this.
  DataFile(const InputFile& file, const Variable& variable);

  /// A raw file has none.
  [[nodiscard]] std::optional<ArrayShape> shape() const;

  /// Each hands over the contents, in the variable's type.
  [[nodiscard]] Array take_image(const ArrayShape& grid);
  [[nodiscard]] Array take_array();

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  [[nodiscard]] Array raw_contents(const ArrayShape& shape, std::string_view advice) const;

  InputFile m_file;
  std::string m_name;
  ElementType m_type;
  std::optional<Array> m_decoded;
};

}  // namespace portune::stencil
