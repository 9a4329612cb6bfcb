#include "devices/cuda/cuda_module.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/counters/occupancy.hpp"
#include "core/error.hpp"
#include "core/support/wire.hpp"
#include "devices/cuda/discovery.hpp"

namespace portune::devices::cuda {

CudaModule::CudaModule(const DeviceInfo& device, Image image)
    : m_device(device), m_image(std::move(image)) {}

std::string CudaModule::binary() const { return wire::encode(m_image); }

Footprint CudaModule::footprint(const Launch& launch) {
  const std::int64_t added = local_argument_bytes(launch);
  if (const KernelFacts& known = facts(launch.kernel); known.registers) {
    return {known.registers, known.private_bytes, known.shared_bytes + added};
  }
  // PTX has no registers until the driver has translated it.
  if (!m_module) {
    enter_context(m_device);
  }
  const Kernel& translated = kernel(launch.kernel);
  return {attribute_of(translated.handle, KernelAttribute::registers),
          attribute_of(translated.handle, KernelAttribute::private_bytes),
          translated.static_shared_bytes + added};
}

const KernelFacts& CudaModule::facts(const std::string& kernel) const {
  return m_image.kernels.at(kernel_symbol(kernel));
}

void CudaModule::load() {
  if (!m_module) {
    m_module = acquire(driver().load_module, driver().unload_module, m_image.code.c_str());
  }
}

Kernel& CudaModule::kernel(const std::string& name) {
  if (const auto found = m_kernels.find(name); found != m_kernels.end()) {
    return found->second;
  }
  load();
  void* handle = nullptr;
  driver().find_kernel(&handle, m_module.get(), kernel_symbol(name).c_str());
  using enum KernelAttribute;
  return m_kernels[name] = {handle, attribute_of(handle, group_items),
                            attribute_of(handle, static_shared_bytes),
                            attribute_of(handle, most_dynamic_shared_bytes)};
}

std::optional<Variable> CudaModule::variable(const std::string& name) {
  const auto symbol = m_image.symbols.find(name);
  if (symbol == m_image.symbols.end() || m_image.kernels.contains(symbol->second)) {
    return std::nullopt;
  }
  load();
  Variable found;
  driver().find_variable(&found.address, &found.bytes, m_module.get(), symbol->second.c_str());
  return found;
}

const std::string& CudaModule::kernel_symbol(const std::string& name) const {
  if (const auto found = m_image.symbols.find(name);
      found != m_image.symbols.end() && m_image.kernels.contains(found->second)) {
    return found->second;
  }
  std::vector<std::string> names;
  for (const auto& [known, symbol] : m_image.symbols) {
    if (m_image.kernels.contains(symbol)) {
      names.push_back(known);
    }
  }
  throw ConfigurationFailure(
      Status::compile_failed,
      fmt::format("the program has no kernel '{}'{}", name,
                  name.ends_with('>') ? "; list it in Program::names" : suggestion(name, names)));
}

}  // namespace portune::devices::cuda
