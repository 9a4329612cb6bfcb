// Fitted models as plain tables: what analysis/ turns them into, and store/ keeps in a file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace portune {

/// Named columns of one length. Asking for one that it lacks, or as another type than it has,
/// throws InputError.
class ModelTable {
 public:
  using Cells =
      std::variant<std::vector<double>, std::vector<std::int64_t>, std::vector<std::string>>;

  struct Column {
    std::string name;
    Cells cells;
  };

  /// Throws InputError if the name is taken, or the other columns have another length.
  void add(std::string name, Cells cells);

  [[nodiscard]] std::size_t row_count() const;
  /// In the order in which they were added.
  [[nodiscard]] const std::vector<Column>& columns() const { return m_columns; }

  [[nodiscard]] const std::vector<double>& reals(std::string_view name) const;
  [[nodiscard]] const std::vector<std::int64_t>& integers(std::string_view name) const;
  [[nodiscard]] const std::vector<std::string>& texts(std::string_view name) const;
  /// Integers that number the rows of another table, which has `limit` of them.
  [[nodiscard]] std::vector<std::size_t> indices(std::string_view name, std::size_t limit) const;

 private:
  std::vector<Column> m_columns;
};

struct StoredModel {
  /// Such as "portability".
  std::string kind;
  /// Of this kind's tables. It rises when their meaning changes, and readers keep the old ones.
  std::uint32_t version = 1;
  std::map<std::string, ModelTable> tables;

  /// Throws InputError if there is none.
  [[nodiscard]] const ModelTable& table(const std::string& name) const;
};

/// All that a model file holds.
struct ModelFile {
  /// Where it was read from, for errors.
  std::string path;
  /// The release that trained the models, and its command line.
  std::string trained_by;
  std::vector<std::string> command;
  /// At most one of each kind.
  std::vector<StoredModel> models;

  [[nodiscard]] bool has(std::string_view kind) const;

  /// Hands the model of that kind to `restore`. Throws InputError, naming the file, if there is
  /// none, if its version is above `newest_version`, or if `restore` throws one.
  void open(std::string_view kind, std::uint32_t newest_version,
            const std::function<void(const StoredModel&)>& restore) const;
};

}  // namespace portune
