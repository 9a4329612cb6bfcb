#include "core/results/stored_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace portune {
namespace {

std::size_t cell_count(const ModelTable::Cells& cells) {
  return std::visit([](const auto& values) { return values.size(); }, cells);
}

template <class T>
const std::vector<T>& cells_of(const ModelTable& table, std::string_view name,
                               std::string_view type) {
  for (const ModelTable::Column& column : table.columns()) {
    if (column.name == name && std::holds_alternative<std::vector<T>>(column.cells)) {
      return std::get<std::vector<T>>(column.cells);
    }
  }
  throw InputError(fmt::format("there is no column '{}' of {}", name, type));
}

}  // namespace

void ModelTable::add(std::string name, Cells cells) {
  if (std::ranges::count(m_columns, name, &Column::name) > 0) {
    throw InputError(fmt::format("two columns are named '{}'", name));
  }
  if (!m_columns.empty() && cell_count(cells) != row_count()) {
    throw InputError(fmt::format("the column '{}' has {} rows where '{}' has {}", name,
                                 cell_count(cells), m_columns.front().name, row_count()));
  }
  m_columns.push_back({std::move(name), std::move(cells)});
}

std::size_t ModelTable::row_count() const {
  return m_columns.empty() ? 0 : cell_count(m_columns.front().cells);
}

const std::vector<double>& ModelTable::reals(std::string_view name) const {
  return cells_of<double>(*this, name, "real numbers");
}

const std::vector<std::int64_t>& ModelTable::integers(std::string_view name) const {
  return cells_of<std::int64_t>(*this, name, "integers");
}

const std::vector<std::string>& ModelTable::texts(std::string_view name) const {
  return cells_of<std::string>(*this, name, "texts");
}

std::vector<std::size_t> ModelTable::indices(std::string_view name, std::size_t limit) const {
  std::vector<std::size_t> rows;
  for (const std::int64_t row : integers(name)) {
    if (row < 0 || std::cmp_greater_equal(row, limit)) {
      throw InputError(fmt::format("the column '{}' refers to row {} of {}", name, row, limit));
    }
    rows.push_back(static_cast<std::size_t>(row));
  }
  return rows;
}

const ModelTable& StoredModel::table(const std::string& name) const {
  const auto found = tables.find(name);
  if (found == tables.end()) {
    throw InputError(fmt::format("there is no table '{}'", name));
  }
  return found->second;
}

bool ModelFile::has(std::string_view kind) const {
  return std::ranges::count(models, kind, &StoredModel::kind) > 0;
}

void ModelFile::open(std::string_view kind, std::uint32_t newest_version,
                     const std::function<void(const StoredModel&)>& restore) const {
  const auto model = std::ranges::find(models, kind, &StoredModel::kind);
  if (model == models.end()) {
    std::vector<std::string> kinds(models.size());
    std::ranges::transform(models, kinds.begin(), &StoredModel::kind);
    throw InputError(fmt::format("{} holds no {} model; the kinds in it are: {}", path, kind,
                                 fmt::join(kinds, ", ")));
  }
  if (model->version > newest_version) {
    throw InputError(
        fmt::format("{} holds a {} model of version {}, but this portune reads up to version {}; "
                    "use a newer portune",
                    path, kind, model->version, newest_version));
  }
  try {
    restore(*model);
  } catch (const InputError& inconsistency) {
    throw InputError(fmt::format("{} is damaged: {}", path, inconsistency.what()));
  }
}

}  // namespace portune
