// The device-independent counters. docs/simulation.md says what each of them counts.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace portune {

enum class Count : std::uint8_t {
  work_items,
  work_groups,
  fp32_operations,
  fp64_operations,
  integer_operations,
  special_functions,
  comparisons,
  conversions,
  conditional_branches,
  barriers,
  global_loads,
  global_load_bytes,
  global_stores,
  global_store_bytes,
  global_atomics,
  constant_loads,
  constant_load_bytes,
  local_loads,
  local_load_bytes,
  local_stores,
  local_store_bytes,
  local_atomics,
  private_loads,
  private_load_bytes,
  private_stores,
  private_store_bytes,
  group_footprint_bytes,
  compulsory_bytes,
  group_line_revisits,
  batch_instructions,
  batch_fp64_instructions,
  batch_slow_instructions,
  batch_barriers,
  batch_load_waits,
  batch_miss_waits,
  batch_local_waits,
  batch_global_lines,
  batch_global_passes,
  batch_load_sectors,
  batch_store_sectors,
  batch_local_passes,
  batch_private_accesses,
  span_instructions,
  span_passes,
  span_near_waits,
  span_miss_waits,
};

/// In the order of Count.
inline constexpr auto count_names = std::to_array<std::string_view>({
    "work_items",
    "work_groups",
    "fp32_operations",
    "fp64_operations",
    "integer_operations",
    "special_functions",
    "comparisons",
    "conversions",
    "conditional_branches",
    "barriers",
    "global_loads",
    "global_load_bytes",
    "global_stores",
    "global_store_bytes",
    "global_atomics",
    "constant_loads",
    "constant_load_bytes",
    "local_loads",
    "local_load_bytes",
    "local_stores",
    "local_store_bytes",
    "local_atomics",
    "private_loads",
    "private_load_bytes",
    "private_stores",
    "private_store_bytes",
    "group_footprint_bytes",
    "compulsory_bytes",
    "group_line_revisits",
    "batch_instructions",
    "batch_fp64_instructions",
    "batch_slow_instructions",
    "batch_barriers",
    "batch_load_waits",
    "batch_miss_waits",
    "batch_local_waits",
    "batch_global_lines",
    "batch_global_passes",
    "batch_load_sectors",
    "batch_store_sectors",
    "batch_local_passes",
    "batch_private_accesses",
    "span_instructions",
    "span_passes",
    "span_near_waits",
    "span_miss_waits",
});
static_assert(count_names.size() == static_cast<std::size_t>(Count::span_miss_waits) + 1);

[[nodiscard]] constexpr std::string_view name_of(Count count) {
  return count_names.at(static_cast<std::size_t>(count));
}

/// Whether it is taken along a run, and so is no total.
[[nodiscard]] constexpr bool is_span(Count count) { return count >= Count::span_instructions; }

/// The share of a run's work-items that were interpreted. Below 1 the counts are estimates.
inline constexpr std::string_view simulated_share = "simulated_share";

/// The `batch_` counts are those of a notional GPU with this geometry, whatever the real device.
namespace notional {

inline constexpr std::size_t batch_items = 32;
/// A wider access is made in pieces.
inline constexpr std::size_t access_bytes = 16;
inline constexpr std::size_t sector_bytes = 32;
inline constexpr std::size_t line_bytes = 128;
inline constexpr std::size_t banks = 32;
inline constexpr std::size_t bank_bytes = 4;

}  // namespace notional

}  // namespace portune
