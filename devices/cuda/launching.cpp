#include "devices/cuda/launching.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/counters/occupancy.hpp"
#include "devices/cuda/cuda_memory.hpp"

namespace portune::devices::cuda {
namespace {

/// The same on every card.
constexpr Extent most_groups{0x7FFF'FFFF, 0xFFFF, 0xFFFF};

[[noreturn]] void refuse(const std::string& reason) {
  throw ConfigurationFailure(Status::invalid, reason);
}

/// Where the value of each of the kernel's parameters is.
std::vector<void*> parameters_of(const Launch& launch, const KernelFacts& kernel,
                                 std::span<Memory* const> buffers) {
  std::vector<std::span<const std::byte>> values;
  for (const Argument& argument : launch.arguments) {
    if (const auto* passed = std::get_if<BufferArgument>(&argument)) {
      values.push_back(
          std::as_bytes(std::span(&CudaMemory::of(*buffers[passed->buffer]).inner, 1)));
    } else if (const auto* value = std::get_if<ScalarArgument>(&argument)) {
      values.emplace_back(value->bytes);
    } else if (std::holds_alternative<ImageArgument>(argument)) {
      refuse(fmt::format("kernel '{}' is given an image, which only OpenCL takes", launch.kernel));
    }
  }
  const std::vector<std::uint64_t>& declared = kernel.parameter_bytes;
  if (declared.size() != values.size()) {
    throw ConfigurationFailure(Status::runtime_failed,
                               fmt::format("kernel '{}' takes {} arguments and is given {}",
                                           launch.kernel, declared.size(), values.size()));
  }
  std::vector<void*> parameters;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (declared[i] != values[i].size()) {
      throw ConfigurationFailure(
          Status::runtime_failed,
          fmt::format("argument {} does not suit kernel '{}' (it has {} bytes, and needs {})",
                      i + 1, launch.kernel, values[i].size(), declared[i]));
    }
    parameters.push_back(const_cast<std::byte*>(values[i].data()));
  }
  return parameters;
}

void require_geometry(const Launch& launch, const Kernel& kernel) {
  if (const auto [x, y, z] = launch.groups;
      x > most_groups.x || y > most_groups.y || z > most_groups.z) {
    refuse(fmt::format("{}x{}x{} work-groups are past the device's limit of {}x{}x{}", x, y, z,
                       most_groups.x, most_groups.y, most_groups.z));
  }
  if (const auto [x, y, z] = launch.group_size; x * y * z > kernel.most_items) {
    refuse(fmt::format(
        "kernel '{}' cannot run in work-groups of {}x{}x{} (its {} registers or its launch bounds "
        "allow {} items)",
        launch.kernel, x, y, z, attribute_of(kernel.handle, KernelAttribute::registers),
        kernel.most_items));
  }
}

/// More than 48 KiB must be asked for.
void allow_shared_memory(Kernel& kernel, std::int64_t dynamic_bytes, const DeviceLimits& limits) {
  const auto needed = static_cast<std::uint64_t>(kernel.static_shared_bytes + dynamic_bytes);
  if (needed > limits.local_bytes) {
    refuse(fmt::format("needs {} bytes of local memory; the device has {}", needed,
                       limits.local_bytes));
  }
  if (dynamic_bytes > kernel.most_dynamic_shared_bytes) {
    driver().set_kernel_attribute(kernel.handle, KernelAttribute::most_dynamic_shared_bytes,
                                  static_cast<int>(dynamic_bytes));
    kernel.most_dynamic_shared_bytes = dynamic_bytes;
  }
}

void fill_symbols(const Stream& stream, CudaModule& module, const Launch& launch,
                  std::span<Memory* const> buffers) {
  for (const auto& [name, id] : launch.symbols) {
    const CudaMemory& source = CudaMemory::of(*buffers[id]);
    if (const std::optional<Variable> variable = module.variable(name)) {
      // Either may be sized for the largest configuration.
      driver().copy(variable->address, source.inner, std::min(variable->bytes, source.inner_bytes),
                    stream.handle());
    } else if (std::ranges::count(launch.arguments, buffer(id)) == 0) {
      // A kernel that is also given the buffer may choose between the two.
      throw ConfigurationFailure(Status::compile_failed,
                                 fmt::format("the program has no variable '{}'", name));
    }
  }
}

}  // namespace

void enqueue(Stream& stream, CudaModule& module, const Launch& launch,
             std::span<Memory* const> buffers, const DeviceLimits& limits) {
  std::vector<void*> parameters = parameters_of(launch, module.facts(launch.kernel), buffers);
  Kernel& kernel = module.kernel(launch.kernel);
  const std::int64_t shared_bytes = local_argument_bytes(launch);
  require_geometry(launch, kernel);
  allow_shared_memory(kernel, shared_bytes, limits);
  fill_symbols(stream, module, launch, buffers);

  stream.time_launch([&] {
    const auto narrow = [](std::int64_t count) { return static_cast<unsigned>(count); };
    const Extent& groups = launch.groups;
    const Extent& size = launch.group_size;
    const Result result =
        driver().launch.attempt(kernel.handle, narrow(groups.x), narrow(groups.y), narrow(groups.z),
                                narrow(size.x), narrow(size.y), narrow(size.z),
                                narrow(shared_bytes), stream.handle(), parameters.data(), nullptr);
    // These leave the context sound. Too much private memory gives either of the first two.
    if (result == Result::invalid_value || result == Result::out_of_memory ||
        result == Result::launch_out_of_resources) {
      refuse(fmt::format("kernel '{}' needs more than the device has ({})", launch.kernel,
                         to_text(driver().launch.name(), result)));
    }
    check(driver().launch.name(), result);
  });
}

}  // namespace portune::devices::cuda
