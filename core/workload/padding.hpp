// The parameter by which the occupancy limiter adds unused local memory to every launch.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/device.hpp"
#include "core/problem.hpp"

namespace portune {

/// It comes last among a padded problem's parameters.
inline constexpr std::string_view padding_parameter = "local_padding_bytes";

/// Gives the problem that parameter, and has its workload pass the padding to each launch.
/// Throws InputError if the name is taken.
void add_padding(Problem& problem);

/// Leaves the padding at 0, unless `--set` has chosen values for it.
void leave_unpadded(std::vector<Parameter>& parameters);

/// Whether they are a padded problem's, with the padding left at 0 for the limiter to raise.
[[nodiscard]] bool awaits_limiter(std::span<const Parameter> parameters);

/// The configuration with its padding, if it has any, set to 0.
[[nodiscard]] Values without_padding(std::span<const std::string> parameters, Values configuration);

/// The paddings at which a unit holds one group fewer each time, beginning below `resident` and as
/// far as the device lets a group have local memory. `local_bytes` is what the group has already.
[[nodiscard]] std::vector<std::int64_t> padding_ladder(const DeviceInfo& device,
                                                       std::int64_t local_bytes,
                                                       std::int64_t resident);

/// How to give the configuration's padding to a kernel in one's own code; nothing if it has none.
/// `backend` is that of a DeviceClass.
[[nodiscard]] std::optional<std::string> padding_advice(std::span<const std::string> parameters,
                                                        std::span<const Value> configuration,
                                                        std::string_view backend);

}  // namespace portune
