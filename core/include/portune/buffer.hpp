// A workload's device memory: what it holds, how it is checked and how it is split.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace portune {

/// A buffer's position in Declaration::buffers.
using BufferId = std::size_t;

/// The half-open interval [begin, end).
struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] constexpr std::int64_t size() const { return end - begin; }
  bool operator==(const Range&) const = default;
};

/// A `float4` counts as four `float32` elements, and a structure as `uint8` elements.
enum class ElementType : std::uint8_t {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  float32,
  float64,
};

/// What kernels do with a buffer.
enum class Access : std::uint8_t {
  /// Must come back unchanged.
  read_only,
  /// Poisoned before a run, so that an element left unwritten shows.
  write_only,
  /// Restored before every run.
  read_write,
};

/// How an output is compared with what is expected.
enum class Comparison : std::uint8_t {
  /// Each element stays within the tolerance.
  element_wise,
  /// Only the total counts, as for a reduction's partial sums.
  sum,
  /// Element-wise after sorting both sides, for outputs in no fixed order.
  sorted,
  /// The absolute differences of all elements, added up, stay within the tolerance.
  total_difference,
  /// Scratch space.
  ignore,
};

/// Where the right contents of an output come from.
enum class Expected : std::uint8_t { reference, default_configuration };

/// A value passes when |value - expected| <= absolute + relative * |expected|. With neither given,
/// both suit the element type and the size of the expected values; with one, the other is zero.
struct Tolerance {
  std::optional<double> absolute;
  std::optional<double> relative;
};

/// How an output is verified. A configuration that fails is a `wrong_result`, and cannot win.
struct Check {
  Comparison comparison = Comparison::element_wise;
  Expected expected = Expected::reference;
  Tolerance tolerance;
};

/// What each part of a split run holds.
enum class Distribution : std::uint8_t {
  /// A whole copy.
  replicated,
  /// Its own slices and a halo, where a slice is `length / Declaration::extent` elements.
  partitioned,
  /// A whole copy with its own contribution. Sharing it leaves the combination in every part.
  reduced_by_sum,
  reduced_by_min,
  reduced_by_max,
};

/// An array that portune allocates on the device, fills, restores and checks.
struct Buffer {
  /// For messages, and for the files of `run --outputs`.
  std::string name;
  ElementType type = ElementType::float32;
  /// In elements.
  std::size_t length = 0;
  Access access = Access::read_write;
  /// Has no effect on a read-only buffer.
  Check check;
  Distribution distribution = Distribution::replicated;
  /// How many slices beyond each end of its own a part may read, under any configuration.
  std::int64_t halo = 0;
};

}  // namespace portune
