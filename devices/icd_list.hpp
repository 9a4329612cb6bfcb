// Khronos's ICD loader, which CUDA ships, splits $OCL_ICD_FILENAMES by overwriting its colons.
// Open MPI calls that loader through hwloc, so ranks inherit a list cut down to its first driver,
// and the devices of the others would be missed without a word.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace portune::devices {

/// The whole list, from a process's environment as /proc shows it, in which the later drivers
/// follow as entries with no name.
[[nodiscard]] std::optional<std::string> uncut_icd_list(std::string_view environment);

/// Mends this process's variable, if it or its launcher has cut it.
void restore_icd_list();

}  // namespace portune::devices
