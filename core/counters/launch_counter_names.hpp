// The names of the counters that every valid result has. docs/counters.md describes each.
#pragma once

#include <array>
#include <string_view>

namespace portune::counted {

// Of the whole run.
inline constexpr std::string_view launches = "launches";
inline constexpr std::string_view groups = "launched_groups";
inline constexpr std::string_view items = "launched_items";
inline constexpr std::string_view unit_load = "unit_load";
inline constexpr std::string_view upload = "upload_bytes";
inline constexpr std::string_view download = "download_bytes";
inline constexpr std::string_view arguments = "argument_bytes";

// The most of any kernel. One that the runtime does not tell is absent.
inline constexpr std::string_view registers = "registers";
inline constexpr std::string_view local_memory = "local_memory_bytes";
inline constexpr std::string_view private_memory = "private_memory_bytes";

// Of the kernel with the most work-items. The last three need DeviceInfo::unit.
inline constexpr std::string_view group_x = "launched_group_x";
inline constexpr std::string_view group_y = "launched_group_y";
inline constexpr std::string_view group_z = "launched_group_z";
inline constexpr std::string_view batch_use = "batch_use";
inline constexpr std::string_view resident_groups = "resident_groups";
inline constexpr std::string_view occupancy = "computed_occupancy";

/// Those that depend on what the runtime tells.
inline constexpr std::array where_told = {registers, private_memory, batch_use, resident_groups,
                                          occupancy};

}  // namespace portune::counted
