#include "stencil/workload/data_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include "core/arrays/npy.hpp"
#include "core/arrays/pgm.hpp"
#include "core/error.hpp"
#include "core/workload/element.hpp"

namespace portune::stencil {
namespace {

/// Nothing for a raw file. Only its name can tell, so that a PNG is never taken for pixels.
std::optional<Array> decoded(const InputFile& file) {
  std::string extension = std::filesystem::path(file.path).extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  if (extension == ".npy" || extension == ".npz" || is_npy(file.contents)) {
    return read_npy(file.contents);
  }
  if (extension == ".pgm" || extension == ".pnm" || extension == ".ppm") {
    return read_pgm(file.contents);
  }
  if (extension == ".raw" || extension == ".bin") {
    return std::nullopt;
  }
  throw InputError("give a .npy or .pgm file, or bare little-endian elements as .raw or .bin");
}

}  // namespace

DataFile::DataFile(const InputFile& file, const Variable& variable)
    : m_file(file), m_name(variable.name), m_type(variable.type) {
  try {
    m_decoded = decoded(file);
  } catch (const InputError& error) {
    refuse(error.what());
  }
  if (m_decoded ? m_decoded->bytes.empty() : file.contents.empty()) {
    refuse("holds no elements");
  }
  try {
    if (m_decoded) {
      m_decoded = converted(std::move(*m_decoded), m_type);
    }
  } catch (const InputError& error) {
    refuse(fmt::format("{}; save it with astype('{}')", error.what(), numpy_name(m_type)));
  }
}

std::optional<ArrayShape> DataFile::shape() const {
  return m_decoded ? std::optional(m_decoded->shape) : std::nullopt;
}

Array DataFile::take_image(const ArrayShape& grid) {
  if (!m_decoded) {
    return raw_contents(grid, "; --size gives a raw file's sides");
  }
  if (m_decoded->shape != grid) {
    refuse(fmt::format("has the shape {}, and the grid has {}", shape_text(m_decoded->shape),
                       shape_text(grid)));
  }
  return std::move(*m_decoded);
}

Array DataFile::take_array() {
  const auto length = static_cast<std::int64_t>(m_file.contents.size() / size_of(m_type));
  return m_decoded ? std::move(*m_decoded) : raw_contents({length}, "");
}

void DataFile::refuse(std::string_view cause) const {
  throw InputError(fmt::format("--input {}: {}: {}", m_name, m_file.path, cause));
}

Array DataFile::raw_contents(const ArrayShape& shape, std::string_view advice) const {
  try {
    return array_of(m_type, shape, m_file.contents);
  } catch (const InputError& error) {
    refuse(fmt::format("{}{}", error.what(), advice));
  }
}

}  // namespace portune::stencil
