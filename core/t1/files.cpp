#include "core/t1/files.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/error.hpp"
#include "core/sizes/variants.hpp"
#include "core/support/digest.hpp"
#include "core/support/text.hpp"
#include "core/value.hpp"

namespace portune::t1 {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_data_bytes = 1024 * mebibyte;

/// False for folders, and for devices and pipes, which may never end.
bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::string read_bytes(const std::string& path, std::size_t limit) {
  const std::uintmax_t size = fs::file_size(path);
  if (size > limit) {
    throw InputError(fmt::format("{}: larger than the limit of {} MiB", path, limit / mebibyte));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw InputError(
        fmt::format("{}: cannot be read: {}", path, std::generic_category().message(errno)));
  }
  return bytes;
}

std::string read_text(const std::string& path) {
  std::string text = read_bytes(path, max_text_bytes);
  if (text.find('\0') != std::string::npos) {
    throw InputError(path + ": not UTF-8 text");
  }
  text.erase(0, text.size() - without_byte_order_mark(text).size());
  boost::replace_all(text, "\r\n", "\n");
  return text;
}

}  // namespace

fs::path Files::home() const { return fs::path(m_bundle->path).parent_path(); }

const std::string& Files::fact(const std::string& name, const std::function<std::string()>& find) {
  const std::string key = fmt::format("<{}>", name);
  if (m_growing != nullptr) {
    m_growing->files[key] = find();
  }
  return m_bundle->files.at(key);
}

Node Files::description() {
  const std::string* text = text_at(m_bundle->path);
  if (text == nullptr) {
    throw InputError(m_bundle->path + ": no such file");
  }
  return Node::parse(*text, m_bundle->path);
}

std::optional<TextFile> Files::find_text(const fs::path& name, std::span<const fs::path> folders) {
  for (const fs::path& folder : folders) {
    if (const std::string* text = text_at(folder / name)) {
      return TextFile{folder / name, *text};
    }
  }
  return std::nullopt;
}

DataFile Files::data(const Node& name) {
  const std::string path = home() / filled_in(name.text());
  if (is_gathering() && !m_bundle->binary_files.contains(path) && is_file(path)) {
    keep_data(path, read_bytes(path, max_data_bytes));
  }
  return kept_data(path, path, name);
}

DataFile Files::dataset(const Node& name, DatasetChoice choice) {
  if (choice.path) {
    choice.path = filled_in(*choice.path);
  }
  const std::string path = home() / filled_in(name.text());
  const std::string key = choice.path ? fmt::format("{}:{}", path, *choice.path)
                                      : fmt::format("{}?{}", path, fmt::join(choice.names, "|"));
  const std::string name_key = key + ".dataset";
  if (is_gathering() && !m_bundle->binary_files.contains(key) && is_file(path)) {
    if (m_read_dataset == nullptr) {
      name.fail("this program was given no reader of HDF5");
    }
    try {
      Dataset found = m_read_dataset(path, choice, max_data_bytes);
      m_growing->files[name_key] = std::move(found.path);
      keep_data(key, std::move(found.npy));
    } catch (const InputError& error) {
      name.fail(fmt::format("'{}' {}", name.text(), error.what()));
    }
  }
  DataFile file = kept_data(key, path, name);
  file.dataset = m_bundle->files.at(name_key);
  return file;
}

std::string Files::filled_in(std::string name) {
  for (const auto& [constant, value] : m_constants) {
    if (const std::string field = '{' + constant + '}'; name.find(field) != std::string::npos) {
      boost::replace_all(name, field, to_text(value));
      if (is_gathering()) {
        mark_data_as_named_by_size(*m_growing);
      }
    }
  }
  return name;
}

void Files::keep_data(const std::string& key, std::string bytes) {
  // Bulk data is digested once, while gathering, rather than by every process that loads it.
  m_growing->files[key + ".digest"] = digest(bytes);
  m_growing->binary_files[key] = std::move(bytes);
}

DataFile Files::kept_data(const std::string& key, const std::string& path, const Node& name) const {
  if (!m_bundle->binary_files.contains(key)) {
    name.fail(fmt::format("there is no file '{}'", path));
  }
  return {.bytes = m_bundle->binary_files.at(key), .digest = m_bundle->files.at(key + ".digest")};
}

const std::string* Files::text_at(const std::string& path) {
  if (is_gathering() && !m_bundle->files.contains(path) && is_file(path)) {
    m_growing->files.emplace(path, read_text(path));
  }
  const auto found = m_bundle->files.find(path);
  return found == m_bundle->files.end() ? nullptr : &found->second;
}

}  // namespace portune::t1
