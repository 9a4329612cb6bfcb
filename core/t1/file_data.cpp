#include "core/t1/file_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace portune::t1 {
namespace {

constexpr std::string_view hdf5_magic = "\x89HDF\r\n\x1A\n";

/// The value of `Type` that suits an array as it is.
std::string type_to_declare(const NpyView& array) {
  const std::optional<ElementType> number = array.number_type();
  if (!number) {
    return fmt::format("custom with the TypeSize {}", array.item_bytes());
  }
  const bool is_pair = array.fields.size() == 2 && !is_integer(*number);
  return array.type_name == "bool" ? array.type_name : name_of(*number) + (is_pair ? "2" : "");
}

}  // namespace

FileData FileData::from_file(const Node& node, const DataType& type, Files& files) {
  const Node source = node.at("DataSource");
  const DataFile file = files.data(source);
  if (file.bytes.starts_with(hdf5_magic)) {
    source.fail(
        fmt::format("'{}' is an HDF5 file, for which the FillType is BinaryHDF", source.text()));
  }
  // An archive is refused by the reader, with advice.
  const bool is_array =
      boost::iends_with(source.text(), ".npy") || boost::iends_with(source.text(), ".npz");
  return {source, type, file, is_array};
}

FileData FileData::from_hdf5(const Node& node, const DataType& type, Files& files) {
  DatasetChoice choice;
  if (const std::optional<Node> path = node.find("Dataset")) {
    choice.path = path->text();
  }
  for (const char* key : {"Name", "TargetName"}) {
    if (const std::optional<Node> name = node.find(key)) {
      choice.names.push_back(name->text());
    }
  }
  const Node source = node.at("DataSource");
  return {source, type, files.dataset(source, choice), true};
}

FileData::FileData(const Node& source, DataType type, DataFile file, bool is_array)
    : m_place(source.place()),
      m_label(file.dataset.empty()
                  ? fmt::format("'{}'", source.text())
                  : fmt::format("the dataset '{}' of '{}'", file.dataset, source.text())),
      m_type(std::move(type)),
      m_file(file) {
  if (is_array) {
    try {
      m_array = view_npy(file.bytes);
    } catch (const InputError& error) {
      m_place.fail(fmt::format("{}: {}", m_label, error.what()));
    }
    require_type();
  }
}

void FileData::require_type() const {
  const NpyView& array = m_array.value();
  // A structure may be a record, or a row of numbers.
  const bool suits = !m_type.is_custom()       ? array.number_type() == m_type.lane_type
                     : array.fields.size() > 1 ? array.item_bytes() == m_type.bytes()
                                               : m_type.bytes() % array.item_bytes() == 0;
  if (suits) {
    return;
  }
  if (m_type.is_custom()) {
    m_place.fail(fmt::format("{} holds {} of {} bytes each, but the TypeSize is {}", m_label,
                             array.type_name, array.item_bytes(), m_type.bytes()));
  }
  m_place.fail(fmt::format("{} holds {}, but the Type is {}; save it as {}, or declare it as {}",
                           m_label, array.type_name, m_type.name,
                           m_type.name == "bool" ? m_type.name : numpy_name(m_type.lane_type),
                           type_to_declare(array)));
}

std::size_t FileData::size() const {
  return std::max<std::size_t>(elements().size() / stored_bytes(), 1);
}

void FileData::require_size(std::size_t size) const {
  const std::size_t needed = size * stored_bytes();
  if (elements().size() == needed) {
    return;
  }
  if (!m_array) {
    m_place.fail(fmt::format("{} holds {} bytes, but {} elements of {} take {}", m_label,
                             elements().size(), size, m_type.name, needed));
  }
  const std::size_t item_bytes = m_array->item_bytes();
  m_place.fail(fmt::format("{} holds {} {} in the shape {}, but a length of {} {} takes {}",
                           m_label, elements().size() / item_bytes, m_array->type_name,
                           shape_text(m_array->shape), size, m_type.name,
                           static_cast<double>(needed) / static_cast<double>(item_bytes)));
}

void FileData::write(std::span<std::byte> target) const {
  const std::size_t stored = stored_bytes();
  if (!m_array) {
    std::ranges::copy(std::as_bytes(std::span(elements())), target.begin());
  } else if (stored == m_type.bytes()) {
    m_array->copy_to(target);
  } else {
    std::vector<std::byte> packed(elements().size());
    m_array->copy_to(packed);
    std::ranges::fill(target, std::byte{0});
    for (std::size_t i = 0; i < size(); ++i) {
      std::copy_n(&packed[i * stored], stored, &target[i * m_type.bytes()]);
    }
  }
}

std::string FileData::meaning() const {
  return fmt::format("{} {}", m_array ? "array" : "raw", m_file.digest);
}

std::string_view FileData::elements() const { return m_array ? m_array->data : m_file.bytes; }

std::size_t FileData::stored_bytes() const {
  const bool has_triples =
      m_array &&
      (m_array->fields.size() == 3 ||
       (m_array->fields.size() == 1 && !m_array->shape.empty() && m_array->shape.back() == 3));
  return m_type.is_padded && has_triples ? 3 * size_of(m_type.lane_type) : m_type.bytes();
}

}  // namespace portune::t1
