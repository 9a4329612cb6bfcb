// Writes nested data to flat tables, and reads it back, through the same calls. Each kind of part
// has a table, in which the parts stand in the order of the walk.
#pragma once

#include <fmt/core.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/results/stored_model.hpp"

namespace portune::analysis {

/// A table, and a column of it. Both are literals.
using ColumnName = std::pair<std::string_view, std::string_view>;

template <class T>
using CellOf =
    std::conditional_t<std::is_floating_point_v<T>, double,
                       std::conditional_t<std::is_class_v<T>, std::string, std::int64_t>>;

class TableWriter {
 public:
  static constexpr bool reads = false;

  template <class T>
  void cell(ColumnName name, const T& value, std::size_t /*limit*/ = 0) {
    using Cells = std::vector<CellOf<T>>;
    std::get<Cells>(m_columns.try_emplace(name, Cells()).first->second)
        .push_back(static_cast<CellOf<T>>(value));
  }

  /// The cell holds how many parts there are.
  template <class Parts, class Visit>
  void each(ColumnName name, const Parts& parts, Visit visit) {
    cell(name, parts.size());
    for (const auto& part : parts) {
      visit(part);
    }
  }

  [[nodiscard]] std::map<std::string, ModelTable> tables() && {
    std::map<std::string, ModelTable> tables;
    for (auto& [name, cells] : m_columns) {
      tables[std::string(name.first)].add(std::string(name.second), std::move(cells));
    }
    return tables;
  }

 private:
  std::map<ColumnName, ModelTable::Cells> m_columns;
};

/// Throws InputError where the tables do not hold what the walk asks for.
class TableReader {
 public:
  static constexpr bool reads = true;

  /// `model` must outlive it.
  explicit TableReader(const StoredModel& model) : m_model(&model) {}

  /// An integer or an enumerator must be under `limit`.
  template <class T>
  void cell(ColumnName name, T& value, std::size_t limit = std::size_t{1} << 31U) {
    const ModelTable& table = m_model->table(std::string(name.first));
    const std::size_t row = m_next_rows[name]++;
    if (row >= table.row_count()) {
      throw InputError(fmt::format("the table '{}' ends early", name.first));
    }
    if constexpr (std::is_floating_point_v<T>) {
      value = table.reals(name.second)[row];
    } else if constexpr (std::is_class_v<T>) {
      value = table.texts(name.second)[row];
    } else {
      const std::int64_t number = table.integers(name.second)[row];
      if (number < 0 || std::cmp_greater_equal(number, limit)) {
        throw InputError(fmt::format("'{}' of '{}' cannot be {}", name.second, name.first, number));
      }
      value = static_cast<T>(number);
    }
  }

  template <class Parts, class Visit>
  void each(ColumnName name, Parts& parts, Visit visit) {
    std::size_t count = 0;
    for (cell(name, count); count > 0; --count) {
      typename Parts::value_type part{};
      visit(part);
      parts.insert(parts.end(), std::move(part));
    }
  }

 private:
  const StoredModel* m_model;
  std::map<ColumnName, std::size_t> m_next_rows;
};

inline void require_sense(bool makes_sense, std::string_view part) {
  if (!makes_sense) {
    throw InputError(fmt::format("{} makes no sense", part));
  }
}

/// `tables` is a TableWriter or a TableReader.
void walk_finite(auto& tables, ColumnName name, auto& number) {
  tables.cell(name, number);
  if (tables.reads && !std::isfinite(number)) {
    throw InputError(fmt::format("'{}' of '{}' cannot be {}", name.second, name.first, number));
  }
}

}  // namespace portune::analysis
