// The Khronos C++ bindings, held to OpenCL 1.2 so that every runtime will do.
#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <string>

#include "core/device.hpp"

namespace portune::devices::opencl {

/// As in "clFinish: CL_OUT_OF_RESOURCES".
[[nodiscard]] std::string to_text(const cl::Error& error);

struct Build {
  cl::Program program;
  cl_int code = CL_SUCCESS;
  std::string log;
};

/// From `binary`, or from `source` if that is empty. A build that fails without naming an error is
/// tried again: PoCL 5 fails so when another process puts the same program into its cache.
[[nodiscard]] Build build_program(const cl::Context& context, const cl::Device& device,
                                  const std::string& source, const std::string& binary,
                                  const std::string& options);

/// Makes the calls, and turns an OpenCL error into the failure of the configuration at hand.
template <class Calls>
auto checked(Calls calls) {
  try {
    return calls();
  } catch (const cl::Error& error) {
    throw ConfigurationFailure(Status::runtime_failed, to_text(error));
  }
}

}  // namespace portune::devices::opencl
