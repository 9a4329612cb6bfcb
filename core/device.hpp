// What a back end offers to the code that builds, verifies and times configurations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "core/device_class.hpp"
#include "core/measurement.hpp"
#include "core/support/time.hpp"
#include "portune/workload.hpp"

namespace portune {

/// Ends one configuration's turn, and becomes its result.
class ConfigurationFailure : public std::runtime_error {
 public:
  ConfigurationFailure(Status status, const std::string& reason)
      : std::runtime_error(reason), m_status(status) {}

  [[nodiscard]] Status status() const { return m_status; }

 private:
  Status m_status;
};

struct DeviceLimits {
  std::int64_t group_items = 0;
  Extent group_size;
  std::uint64_t local_bytes = 0;
  std::uint64_t allocation_bytes = 0;
  std::uint64_t memory_bytes = 0;

  static auto fields(auto& self) {
    return std::tie(self.group_items, self.group_size.x, self.group_size.y, self.group_size.z,
                    self.local_bytes, self.allocation_bytes, self.memory_bytes);
  }
};

/// What one compute unit of a GPU can hold at once.
struct UnitLimits {
  std::int64_t batch_width = 0;
  std::int64_t items = 0;
  std::int64_t groups = 0;
  std::int64_t registers = 0;
  std::int64_t local_bytes = 0;
  /// What the driver takes of that for each resident group.
  std::int64_t reserved_local_bytes = 0;

  static auto fields(auto& self) {
    return std::tie(self.batch_width, self.items, self.groups, self.registers, self.local_bytes,
                    self.reserved_local_bytes);
  }
};

/// What one kernel needs, as it is launched. What the runtime does not tell is absent.
struct Footprint {
  /// For each work-item.
  std::optional<std::int64_t> registers;
  std::optional<std::int64_t> private_bytes;
  /// For each work-group, with what the launch adds.
  std::int64_t local_bytes = 0;
};

/// The back end of devices that run programs, and the source of the counters that those print.
inline constexpr const char* program_backend = "program";

struct DeviceInfo {
  DeviceClass device_class;
  /// Tells it from every other device of its runtime on the host, whichever process asks: the
  /// UUID, else the bus address; "cpu" for the host's processors.
  std::string address;
  /// As in "0000:3b:00.0"; empty where unknown.
  std::string bus_address;
  DeviceLimits limits;
  /// Whether the runtime compiles a kernel again at its first launch with each group size.
  bool compiles_at_launch = false;
  /// Absent where the runtime does not tell.
  std::optional<UnitLimits> unit;
  /// Of the kernels that it takes.
  Language language = Language::opencl;
  /// Whether its back end builds without the driver, so that compilers start at once and hold none
  /// of the device's memory.
  bool compiles_offline = false;

  [[nodiscard]] bool is_cpu() const { return device_class.kind == DeviceKind::cpu; }
  /// Whether it runs users' own programs. It then takes no kernels, in any language.
  [[nodiscard]] bool runs_programs() const { return device_class.backend == program_backend; }
  /// Whether each of its compilers has to open it.
  [[nodiscard]] bool compiles_in_context() const { return !compiles_offline && !runs_programs(); }

  static auto fields(auto& self) {
    return std::tie(self.device_class, self.address, self.bus_address, self.limits,
                    self.compiles_at_launch, self.unit, self.language, self.compiles_offline);
  }
};

/// What a process is waiting for, which decides how long it may take and what a crash means.
enum class Activity : std::uint8_t {
  /// Filling buffers, computing the reference or comparing outputs: no limit.
  host,
  /// Opening the device, copying, or running our own kernels.
  driver,
  compiling,
  /// The compile that precedes a kernel's first launch.
  specialising,
  /// The configuration's kernels and host code.
  running,
};

/// Called whenever an activity begins or makes progress.
using Pulse = std::function<void(Activity)>;

class Memory {
 public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  virtual ~Memory() = default;
};

/// A built program.
class Module {
 public:
  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  virtual ~Module() = default;

  /// What lets another process skip the build; empty if the runtime's own cache does that better.
  [[nodiscard]] virtual std::string binary() const = 0;
  /// Throws ConfigurationFailure if it has no such kernel.
  [[nodiscard]] virtual Footprint footprint(const Launch& launch) = 0;
};

/// The same stretch of two allocations, which are expected to agree.
struct Agreement {
  /// Finite values may differ by `absolute + relative * |expected|`.
  struct Slack {
    ElementType type = ElementType::float32;
    double absolute = 0;
    double relative = 0;
  };

  const Memory* actual = nullptr;
  const Memory* expected = nullptr;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  /// Without it, every bit must match.
  std::optional<Slack> slack;
};

/// One open device with an in-order queue. Failures are thrown as ConfigurationFailure.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual const DeviceInfo& info() const = 0;

  /// Kernels are given all but `margin` bytes at each end. Offsets here include the margin.
  [[nodiscard]] virtual std::unique_ptr<Memory> allocate(std::size_t bytes, std::size_t margin) = 0;
  /// Both wait for the copy, and return the time that it took on the device.
  virtual Milliseconds write(Memory& memory, std::size_t offset,
                             std::span<const std::byte> source) = 0;
  virtual Milliseconds read(const Memory& memory, std::size_t offset,
                            std::span<std::byte> destination) = 0;
  /// Copies a whole allocation on the device, and waits.
  virtual void copy(const Memory& source, Memory& destination) = 0;
  /// Copies that keep their place among the launches, and are done after the next `finish`, until
  /// when their memory must last. A back end that can queue them spares the host a wait for each.
  virtual void enqueue_write(Memory& memory, std::size_t offset,
                             std::span<const std::byte> source) {
    write(memory, offset, source);
  }
  virtual void enqueue_read(const Memory& memory, std::size_t offset,
                            std::span<std::byte> destination) {
    read(memory, offset, destination);
  }
  virtual void enqueue_copy(const Memory& source, std::size_t from, Memory& destination,
                            std::size_t to, std::size_t bytes) {
    std::vector<std::byte> staged(bytes);
    read(source, from, staged);
    write(destination, to, staged);
  }
  /// Compares on the device. True is certain; false may also mean that it could not tell.
  [[nodiscard]] virtual bool agree(std::span<const Agreement> agreements) = 0;
  /// Evicts all buffers from the device's caches.
  virtual void flush_cache() = 0;

  /// Appends the compiler's messages to `log`, whether or not it succeeds. `binary` is what an
  /// earlier build of the same program gave, or empty.
  [[nodiscard]] virtual std::unique_ptr<Module> build(const Program& program,
                                                      const std::string& binary,
                                                      std::string& log) = 0;
  /// `buffers` is indexed by BufferId.
  virtual void enqueue(Module& module, const Launch& launch, std::span<Memory* const> buffers) = 0;
  /// Waits for the launches since the last call, and returns the sum of their times.
  virtual Milliseconds finish() = 0;
  /// The terms of the last such sum, in the order of the launches. Empty if it cannot tell.
  [[nodiscard]] virtual std::span<const Milliseconds> launch_times() const { return {}; }
  /// The smallest launch, less its arguments, for which the runtime compiles the same code.
  [[nodiscard]] virtual Launch stand_in_for(const Launch& launch) const = 0;
};

}  // namespace portune
