// The files of a problem, read through its bundle.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/arrays/dataset.hpp"
#include "core/problem.hpp"
#include "core/t1/node.hpp"

namespace portune::t1 {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;
/// For a description, and for a kernel with all its includes.
inline constexpr std::size_t max_text_bytes = 8 * mebibyte;

/// The views below refer to the bundle.
struct TextFile {
  std::filesystem::path path;
  /// With no byte order mark, and with lines that end in LF.
  std::string_view text;
};

struct DataFile {
  std::string_view bytes;
  std::string_view digest;
  /// The dataset that `bytes` were made from, if the file is in HDF5.
  std::string_view dataset;
};

/// Gathering and loading run the same code over this class, so a search for a file ends at the
/// same path on a node that has only the bundle.
class Files {
 public:
  /// Knows only what `bundle` holds.
  [[nodiscard]] static Files within(const ProblemBundle& bundle) {
    return {bundle, nullptr, nullptr};
  }
  /// Reads from disk whatever is asked for, and adds it to `bundle`.
  [[nodiscard]] static Files gathering(ProblemBundle& bundle,
                                       DatasetReader read_dataset = nullptr) {
    return {bundle, &bundle, read_dataset};
  }

  /// True only on the root, and there once.
  [[nodiscard]] bool is_gathering() const { return m_growing != nullptr; }
  /// The folder of the T1 file.
  [[nodiscard]] std::filesystem::path home() const;
  /// What `find` gave on the root, while gathering.
  [[nodiscard]] const std::string& fact(const std::string& name,
                                        const std::function<std::string()>& find);
  /// The T1 file itself.
  [[nodiscard]] Node description();
  /// Looks in each folder in turn.
  [[nodiscard]] std::optional<TextFile> find_text(const std::filesystem::path& name,
                                                  std::span<const std::filesystem::path> folders);
  /// From now on `{n}` in the name of a data file or a dataset stands for the value of `n`.
  void name_data_by(std::map<std::string, Value> constants) { m_constants = std::move(constants); }
  /// The data file that `name` names, relative to `home`.
  [[nodiscard]] DataFile data(const Node& name);
  /// Likewise for one dataset of an HDF5 file, as the bytes of a .npy file.
  [[nodiscard]] DataFile dataset(const Node& name, DatasetChoice choice);

 private:
  Files(const ProblemBundle& bundle, ProblemBundle* growing, DatasetReader read_dataset)
      : m_bundle(&bundle), m_growing(growing), m_read_dataset(read_dataset) {}

  [[nodiscard]] const std::string* text_at(const std::string& path);
  [[nodiscard]] std::string filled_in(std::string name);
  void keep_data(const std::string& key, std::string bytes);
  [[nodiscard]] DataFile kept_data(const std::string& key, const std::string& path,
                                   const Node& name) const;

  const ProblemBundle* m_bundle;
  /// The same bundle while it is being gathered, else null.
  ProblemBundle* m_growing;
  DatasetReader m_read_dataset;
  std::map<std::string, Value> m_constants;
};

}  // namespace portune::t1
