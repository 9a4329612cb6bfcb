// Programs, and the queue on which a workload launches their kernels.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "portune/buffer.hpp"

namespace portune {

/// One compilation, which may define many kernels.
struct Program {
  /// Self-contained: a node that builds it may see none of the author's files.
  std::string source;
  /// For the device's compiler.
  std::vector<std::string> options;
  /// Whether portune puts a `#define` before the source for each build-time parameter.
  bool define_parameters = true;
  /// For CUDA: the kernels and symbols that are launched or filled by a C++ name, such as
  /// "add<float>". One that is `extern "C"` need not be listed.
  std::vector<std::string> names;
};

/// A pointer to what this device holds of a buffer.
struct BufferArgument {
  BufferId buffer = 0;

  bool operator==(const BufferArgument&) const = default;
};

/// A `__local` pointer to this much memory for each work-group. In CUDA it takes no place among the
/// kernel's parameters, and adds to the launch's dynamic shared memory.
struct LocalArgument {
  std::size_t bytes = 0;

  bool operator==(const LocalArgument&) const = default;
};

/// An OpenCL `read_only image1d_buffer_t` over a buffer's own memory, so that reads take the
/// texture path. Where the device cannot make it, the configuration is invalid.
struct ImageArgument {
  BufferId buffer = 0;
  ElementType type = ElementType::float32;
  /// The elements in one pixel: 1, 2 or 4.
  int channels = 1;

  bool operator==(const ImageArgument&) const = default;
};

/// A value, as its bytes.
struct ScalarArgument {
  std::vector<std::byte> bytes;

  bool operator==(const ScalarArgument&) const = default;
};

/// Make one with `buffer`, `local`, `image` or `scalar`.
using Argument = std::variant<BufferArgument, LocalArgument, ScalarArgument, ImageArgument>;

[[nodiscard]] inline Argument buffer(BufferId id) { return BufferArgument{id}; }
[[nodiscard]] inline Argument local(std::size_t bytes) { return LocalArgument{bytes}; }
[[nodiscard]] inline Argument image(BufferId id, ElementType type, int channels = 1) {
  return ImageArgument{id, type, channels};
}

/// Passes `value` as it is, so its type must have the size that the kernel declares.
template <class T>
  requires std::is_trivially_copyable_v<T>
[[nodiscard]] Argument scalar(const T& value) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return ScalarArgument{{bytes.begin(), bytes.end()}};
}

/// A count in each of three dimensions.
struct Extent {
  std::int64_t x = 1;
  std::int64_t y = 1;
  std::int64_t z = 1;

  bool operator==(const Extent&) const = default;
};

/// How many groups of `per_group` it takes to cover `total`.
[[nodiscard]] constexpr std::int64_t groups_for(std::int64_t total, std::int64_t per_group) {
  return total / per_group + (total % per_group > 0 ? 1 : 0);
}

/// A CUDA program's `__constant__` or `__device__` variable, which is filled from a buffer.
struct Symbol {
  std::string name;
  BufferId buffer = 0;

  bool operator==(const Symbol&) const = default;
};

/// One call of a kernel.
struct Launch {
  /// A position in what Workload::programs returned.
  std::size_t program = 0;
  std::string kernel;
  /// Counts work-groups, as CUDA's grid does, and not work-items.
  Extent groups;
  /// In work-items.
  Extent group_size;
  /// In the order of the kernel's parameters.
  std::vector<Argument> arguments;
  std::vector<Symbol> symbols;

  bool operator==(const Launch&) const = default;
};

/// An in-order queue on one device, which computes one part of the workload's axis.
/// Its functions throw when a configuration fails; let those exceptions pass.
class Queue {
 public:
  Queue() = default;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  virtual ~Queue() = default;

  /// The slices to compute. On one device, that is all of them.
  [[nodiscard]] virtual Range part() const = 0;
  /// The slices of a partitioned buffer that this device holds: the part and its halo.
  [[nodiscard]] virtual Range held(BufferId id) const = 0;

  /// May return before the kernel has run.
  virtual void launch(const Launch& launch) = 0;
  /// Exchanges the contents of two writable buffers of one shape, without copying.
  virtual void swap(BufferId first, BufferId second) = 0;
  /// Waits for earlier launches, then copies from the device. The offset is in bytes.
  virtual void read(BufferId id, std::size_t offset, std::span<std::byte> destination) = 0;
  /// Copies to the device, after earlier launches. The offset is in bytes.
  virtual void write(BufferId id, std::size_t offset, std::span<const std::byte> source) = 0;
};

}  // namespace portune
