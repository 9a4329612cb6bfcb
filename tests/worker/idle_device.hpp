#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>

#include "core/device.hpp"

namespace portune::testing {

/// Builds and runs nothing. A test adds the memory that it wants to watch.
class IdleDevice : public Device {
 public:
  explicit IdleDevice(DeviceInfo info = {}) : m_info(std::move(info)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return m_info; }
  void copy(const Memory& /*source*/, Memory& /*destination*/) override {}
  [[nodiscard]] bool agree(std::span<const Agreement> /*agreements*/) override { return false; }
  void flush_cache() override {}
  [[nodiscard]] std::unique_ptr<Module> build(const Program& /*program*/,
                                              const std::string& /*binary*/,
                                              std::string& /*log*/) override {
    return nullptr;
  }
  void enqueue(Module& /*module*/, const Launch& /*launch*/,
               std::span<Memory* const> /*buffers*/) override {}
  Milliseconds finish() override { return {}; }
  [[nodiscard]] Launch stand_in_for(const Launch& launch) const override { return launch; }

 private:
  DeviceInfo m_info;
};

}  // namespace portune::testing
