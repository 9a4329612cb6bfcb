// The interface that a tunable computation implements. docs/workloads.md is its guide.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "portune/buffer.hpp"
#include "portune/configuration.hpp"
#include "portune/launch.hpp"
#include "portune/work.hpp"

namespace portune {

/// A named size of the problem, such as a grid's width.
struct Size {
  std::string name;
  std::int64_t value = 0;
  /// Whether a lone number, as in `--size 2500`, sets this size as well as the first.
  bool follows_first = false;

  bool operator==(const Size&) const = default;
};

/// Values for all sizes, in their declared order, which `--size NAME` selects.
struct SizePreset {
  std::string name;
  std::vector<std::int64_t> values;
};

/// What `--input NAME=PATH` gave. The views last until the workload's constructor returns.
struct InputFile {
  /// For messages. Only the root's node is sure to have the file.
  std::string_view path;
  std::string_view contents;
};

/// That of a workload's kernels.
enum class Language : std::uint8_t { opencl, cuda };

/// What the user asked of a workload, offered to its constructor.
class Setup {
 public:
  Setup() = default;
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;
  virtual ~Setup() = default;

  /// Declares all the inputs that the workload accepts, and returns for each what the user gave.
  virtual std::vector<std::optional<InputFile>> inputs(const std::vector<std::string>& names) = 0;
  /// Likewise for the values that `--arg NAME=VALUE` sets, as the user wrote them.
  virtual std::vector<std::optional<std::string>> arguments(
      const std::vector<std::string>& names) = 0;
  /// Call before `sizes`, for a size that an input dictates. Presets then leave it alone, and a
  /// `--size` that contradicts it is refused.
  virtual void fix_size(const Size& size) = 0;
  /// Declares the sizes with their defaults, and returns their values after `--size`.
  virtual std::vector<std::int64_t> sizes(const std::vector<Size>& defaults,
                                          const std::vector<SizePreset>& presets) = 0;
  /// Declares the languages that the workload has kernels in, and returns the one for the device at
  /// hand. One that never calls it is in OpenCL.
  virtual Language language(const std::vector<Language>& offered) = 0;
};

/// All that portune must know of a workload before it runs.
struct Declaration {
  /// The problem's name in results.
  std::string name;
  std::vector<Parameter> parameters;
  /// Python expressions over parameters and sizes. A valid configuration satisfies them all.
  std::vector<std::string> conditions;
  std::vector<Buffer> buffers;
  /// The number of slices along the axis on which the work can be split; 1 if it cannot be.
  std::int64_t extent = 1;
  /// Of a whole run. It is stored with the results, and is no part of their identity.
  std::optional<Work> work;
};

/// Launches that need nothing from other parts until they have all finished.
struct Phase {
  /// Made consistent across parts afterwards: halos are refreshed and reductions combined.
  std::vector<BufferId> shares;
  /// Whether `run` may be called for one stretch of a part after another, each from the same
  /// buffers, so that halos can travel while the interior is computed. Its launches must then write
  /// only the stretch's slices of partitioned buffers, and read nothing that another stretch
  /// writes.
  bool divisible = false;
};

/// A run is `steps` times the phases in order.
struct Plan {
  std::int64_t steps = 1;
  std::vector<Phase> phases = {Phase{}};
};

/// Where in its Plan a run is. Both count from 0.
struct Position {
  std::int64_t step = 0;
  std::size_t phase = 0;
};

/// A whole buffer in host memory.
class HostBuffer {
 public:
  explicit HostBuffer(std::span<std::byte> bytes) : m_bytes(bytes) {}

  /// `T` need not be the buffer's ElementType, and is not checked against it.
  template <class T>
  [[nodiscard]] std::span<T> as() const {
    return {static_cast<T*>(static_cast<void*>(m_bytes.data())), m_bytes.size() / sizeof(T)};
  }

 private:
  std::span<std::byte> m_bytes;
};

/// Every process that takes part makes its own instance, so all functions must be deterministic.
/// portune owns the loop over steps, and the restoring, timing and checking around it.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  /// At the sizes that the constructor got from Setup.
  [[nodiscard]] virtual Declaration declare() const = 0;

  /// Writes the initial contents. `buffers` is indexed by BufferId and arrives zeroed.
  virtual void fill(std::span<const HostBuffer> buffers) const = 0;
  /// Turns the initial contents into the right final ones, for each output that is checked
  /// against Expected::reference.
  virtual void reference(std::span<const HostBuffer> buffers) const = 0;

  /// What to build. It may depend on build-time parameters only.
  [[nodiscard]] virtual std::vector<Program> programs(const Configuration& configuration) const = 0;
  /// By default, one step of one phase.
  [[nodiscard]] virtual Plan plan(const Configuration& /*configuration*/) const { return {}; }
  /// Launches one phase over `queue.part()`. Any host logic may stand between launches.
  virtual void run(const Configuration& configuration, Position position, Queue& queue) const = 0;

  /// The elements of an output that count, if not all of them.
  [[nodiscard]] virtual std::optional<Range> checked_range(const Configuration& /*configuration*/,
                                                           BufferId /*id*/) const {
    return std::nullopt;
  }
};

}  // namespace portune
