// What the names of columns mean, ours and those of nvprof, Nsight Compute, KTT and Kernel Tuner.
// A counter that is not known here never reaches a model, so none that needs a run can slip in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace portune::analysis::two_stage {

/// Where a feature comes from. The numbers are stored in files.
enum class Origin : std::uint8_t {
  size = 0,
  parameter = 1,
  /// 1 if a parameter has a certain text, and else absent.
  choice = 2,
  /// Likewise for the device's name.
  device_name = 3,
  /// From the parameters that give the block size.
  block = 4,
  /// The numbers of blocks and threads.
  grid = 5,
  /// What the compiler tells, and what follows from that.
  resources = 6,
  device = 7,
};

inline constexpr std::size_t origin_count = 8;

/// Something that is known of a launch before it runs.
struct Fact {
  /// portune's name for it.
  std::string_view name;
  Origin origin = Origin::resources;
};

inline constexpr std::string_view compute_units_fact = "compute_units";

[[nodiscard]] std::optional<Fact> fact_named(std::string_view column);
/// The first stage's target that the column measures.
[[nodiscard]] std::optional<std::size_t> target_named(std::string_view column);

[[nodiscard]] bool names_a_size(std::string_view column);
[[nodiscard]] bool names_a_block_size(std::string_view column);
/// The number of blocks along one axis.
[[nodiscard]] bool names_a_grid_size(std::string_view column);

}  // namespace portune::analysis::two_stage
