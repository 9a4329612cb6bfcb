// What the columns of a CSV file hold, going by their names and their order.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "store/data.hpp"
#include "store/import/vocabulary.hpp"

namespace portune::store {

enum class Role : std::uint8_t {
  /// Has no name, and must hold nothing.
  unnamed,
  ignored,
  problem,
  /// Names the problem in a table that compares devices, where numbers are counters.
  workload,
  /// In such a table, a parameter that is a text wherever it stands.
  application,
  device,
  parameter,
  time,
  status,
  reason,
  /// One of a measurement's other durations.
  cost,
  counter,
};

struct CsvColumn {
  std::string name;
  Role role = Role::unnamed;
  /// Of the time.
  TimeUnit unit;
  /// Where a cost goes.
  double Measurement::*cost = nullptr;
};

/// Whether one of the names is that of a time with its unit.
[[nodiscard]] bool is_header(std::span<const std::string> names);
[[nodiscard]] bool is_ktt_header(std::span<const std::string> names);

/// Throws InputError if a name comes twice.
[[nodiscard]] std::vector<CsvColumn> columns_of(std::span<const std::string> header,
                                                LeadingColumns leading);

}  // namespace portune::store
