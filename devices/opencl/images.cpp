#include "devices/opencl/images.hpp"

#include <fmt/core.h>

#include "core/workload/element.hpp"

namespace portune::devices::opencl {
namespace {

cl_channel_order channel_order(int channels) {
  switch (channels) {
    case 1:
      return CL_R;
    case 2:
      return CL_RG;
    case 4:
      return CL_RGBA;
    default:
      throw ConfigurationFailure(Status::invalid,
                                 fmt::format("an image has 1, 2 or 4 channels, not {}", channels));
  }
}

cl_channel_type channel_type(ElementType type) {
  switch (type) {
    case ElementType::int8:
      return CL_SIGNED_INT8;
    case ElementType::uint8:
      return CL_UNSIGNED_INT8;
    case ElementType::int16:
      return CL_SIGNED_INT16;
    case ElementType::uint16:
      return CL_UNSIGNED_INT16;
    case ElementType::int32:
      return CL_SIGNED_INT32;
    case ElementType::uint32:
      return CL_UNSIGNED_INT32;
    case ElementType::float16:
      return CL_HALF_FLOAT;
    case ElementType::float32:
      return CL_FLOAT;
    default:
      throw ConfigurationFailure(Status::invalid, "an image has no 64-bit channels");
  }
}

/// PoCL makes no image of a sub-buffer, but the memory that it is lent can be lent again.
cl::Buffer backing_of(const OpenClMemory& memory, const cl::Context& context, std::size_t bytes) {
  if (memory.lent.empty()) {
    return memory.inner;
  }
  return {context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes,
          &memory.lent[memory.inner.getInfo<CL_MEM_OFFSET>()]};
}

cl::Image1DBuffer make_image(const OpenClMemory& memory, const ImageArgument& argument) {
  const cl::ImageFormat format(channel_order(argument.channels), channel_type(argument.type));
  const cl::Context context = memory.inner.getInfo<CL_MEM_CONTEXT>();
  const std::size_t bytes = memory.inner.getInfo<CL_MEM_SIZE>();
  const std::size_t pixels =
      bytes / (size_of(argument.type) * static_cast<std::size_t>(argument.channels));
  if (pixels == 0) {
    throw ConfigurationFailure(
        Status::invalid, fmt::format("buffer {} is too short for one pixel", argument.buffer));
  }
  try {
    return {context, CL_MEM_READ_ONLY, format, pixels, backing_of(memory, context, bytes)};
  } catch (const cl::Error& error) {
    std::size_t most = 0;
    context.getInfo<CL_CONTEXT_DEVICES>().front().getInfo(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, &most);
    throw ConfigurationFailure(
        Status::invalid,
        pixels > most
            ? fmt::format("an image of {} pixels is past the device's limit of {}", pixels, most)
            : fmt::format("the device cannot make an image of buffer {} ({})", argument.buffer,
                          to_text(error)));
  }
}

}  // namespace

const cl::Image1DBuffer& image_over(const OpenClMemory& memory, const ImageArgument& argument) {
  const std::pair format(argument.type, argument.channels);
  if (!memory.images.contains(format)) {
    memory.images.emplace(format, make_image(memory, argument));
  }
  return memory.images.at(format);
}

}  // namespace portune::devices::opencl
