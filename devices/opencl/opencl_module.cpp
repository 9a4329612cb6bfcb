#include "devices/opencl/opencl_module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/support/text.hpp"
#include "devices/build_log.hpp"
#include "devices/opencl/arguments.hpp"

namespace portune::devices::opencl {
namespace {

std::string options_for(const Program& program, const DeviceInfo& info) {
  // The flag only makes the assembler report its registers.
  return fmt::format("{}{}", is_nvidia(info) ? "-cl-nv-verbose " : "",
                     fmt::join(program.options, " "));
}

void require_group_size(const cl::Kernel& kernel, const cl::Device& device, const Launch& launch) {
  const auto [x, y, z] = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device);
  const Extent& size = launch.group_size;
  if (x > 0 &&
      !(std::cmp_equal(x, size.x) && std::cmp_equal(y, size.y) && std::cmp_equal(z, size.z))) {
    throw ConfigurationFailure(
        Status::invalid,
        fmt::format("kernel '{}' cannot run in work-groups of {}x{}x{}; it requires {}x{}x{}",
                    launch.kernel, size.x, size.y, size.z, x, y, z));
  }
}

}  // namespace

OpenClModule::OpenClModule(const cl::Context& context, const FoundDevice& device, Program program,
                           const std::string& binary, std::string& log, Pulse pulse)
    : m_context(context), m_device(device), m_text(std::move(program)), m_pulse(std::move(pulse)) {
  m_pulse(Activity::compiling);
  const auto [built, code, messages] = build_program(context, device.handle, m_text.source, binary,
                                                     options_for(m_text, device.info));
  m_program = built;
  log += messages;
  if (code != CL_SUCCESS) {
    throw build_failure(messages, to_text(cl::Error(code, "clBuildProgram")));
  }
  if (is_nvidia(device.info)) {
    m_registers = register_counts(messages, binary.empty() ? binary_from_runtime() : binary);
  }
}

std::string OpenClModule::binary() const {
  // Asking PoCL for a binary makes it compile a generic version that nobody would launch.
  return m_device.info.compiles_at_launch ? "" : binary_from_runtime();
}

Footprint OpenClModule::footprint(const Launch& launch) {
  return checked([&] { return version_for(launch).own_footprint(launch); });
}

OpenClModule& OpenClModule::version_for(const Launch& launch) {
  if (launch.arguments.empty() || !std::holds_alternative<LocalArgument>(launch.arguments.back()) ||
      launch.arguments.size() != kernel(launch.kernel).getInfo<CL_KERNEL_NUM_ARGS>() + 1) {
    return *this;
  }
  if (!m_padded) {
    std::string unused_log;
    m_padded = std::make_unique<OpenClModule>(m_context, m_device, padded_program(), "", unused_log,
                                              m_pulse);
  }
  return *m_padded;
}

cl::Kernel& OpenClModule::kernel(const std::string& name) {
  if (const auto found = m_kernels.find(name); found != m_kernels.end()) {
    return found->second;
  }
  const std::vector<std::string> names = kernel_names();
  if (std::ranges::find(names, name) == names.end()) {
    throw ConfigurationFailure(
        Status::compile_failed,
        fmt::format("the program has no kernel '{}'{}", name, suggestion(name, names)));
  }
  return m_kernels.emplace(name, cl::Kernel(m_program, name.c_str())).first->second;
}

bool OpenClModule::is_first(const Launch& launch) {
  const bool first = std::ranges::find(m_launched, launch) == m_launched.end();
  if (first) {
    m_launched.push_back(launch);
  }
  return first;
}

std::string OpenClModule::binary_from_runtime() const {
  const std::vector<unsigned char> bytes = m_program.getInfo<CL_PROGRAM_BINARIES>().at(0);
  return {bytes.begin(), bytes.end()};
}

std::vector<std::string> OpenClModule::kernel_names() const {
  const std::string list = m_program.getInfo<CL_PROGRAM_KERNEL_NAMES>();
  const std::vector<std::string_view> names = split(list, ';');
  return {names.begin(), names.end()};
}

Footprint OpenClModule::own_footprint(const Launch& launch) {
  cl::Kernel& function = kernel(launch.kernel);
  require_group_size(function, m_device.handle, launch);
  // The runtime counts the local arguments that were last set, with their alignment.
  set_arguments(function, launch, std::nullopt);
  const auto bytes = [&](cl_kernel_work_group_info name) {
    cl_ulong value = 0;
    function.getWorkGroupInfo(m_device.handle, name, &value);
    return static_cast<std::int64_t>(value);
  };
  Footprint footprint{.local_bytes = bytes(CL_KERNEL_LOCAL_MEM_SIZE)};
  // PoCL, which has yet to compile the kernel, answers with a constant.
  if (!m_device.info.compiles_at_launch) {
    footprint.private_bytes = bytes(CL_KERNEL_PRIVATE_MEM_SIZE);
  }
  if (const auto counted = m_registers.find(launch.kernel); counted != m_registers.end()) {
    footprint.registers = counted->second;
  }
  return footprint;
}

// A macro of the kernel's name finds its signature wherever the preprocessor puts it together.
Program OpenClModule::padded_program() {
  std::string macros;
  for (const std::string& name : kernel_names()) {
    const bool has_parameters = kernel(name).getInfo<CL_KERNEL_NUM_ARGS>() > 0;
    macros += fmt::format("#define {0}(...) {0}({1}__local char* portune_padding)\n", name,
                          has_parameters ? "__VA_ARGS__, " : "");
  }
  Program padded = m_text;
  padded.source.insert(0, macros + "#line 1\n");
  return padded;
}

}  // namespace portune::devices::opencl
