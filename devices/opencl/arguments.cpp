#include "devices/opencl/arguments.hpp"

#include <fmt/core.h>

#include "core/support/overloaded.hpp"
#include "devices/opencl/images.hpp"

namespace portune::devices::opencl {

void set_arguments(cl::Kernel& kernel, const Launch& launch,
                   std::optional<std::span<Memory* const>> buffers) {
  const cl_uint declared = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
  if (declared != launch.arguments.size()) {
    throw ConfigurationFailure(Status::runtime_failed,
                               fmt::format("kernel '{}' takes {} arguments and is given {}",
                                           launch.kernel, declared, launch.arguments.size()));
  }
  for (cl_uint index = 0; index < declared; ++index) {
    const Overloaded set{
        [&](const BufferArgument& argument) {
          if (buffers) {
            kernel.setArg(index, OpenClMemory::of(*(*buffers)[argument.buffer]).inner);
          }
        },
        [&](const LocalArgument& argument) { kernel.setArg(index, cl::Local(argument.bytes)); },
        [&](const ScalarArgument& argument) {
          kernel.setArg(index, argument.bytes.size(), argument.bytes.data());
        },
        [&](const ImageArgument& argument) {
          if (buffers) {
            kernel.setArg(index,
                          image_over(OpenClMemory::of(*(*buffers)[argument.buffer]), argument));
          }
        }};
    try {
      std::visit(set, launch.arguments[index]);
    } catch (const cl::Error& error) {
      throw ConfigurationFailure(Status::runtime_failed,
                                 fmt::format("argument {} does not suit kernel '{}' ({})",
                                             index + 1, launch.kernel, to_text(error)));
    }
  }
}

}  // namespace portune::devices::opencl
