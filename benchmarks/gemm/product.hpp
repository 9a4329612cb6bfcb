// blas/gemm at one shape, with its buffers on a device, outside a tuning run.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/device.hpp"
#include "core/problem.hpp"
#include "core/value.hpp"

namespace portune::benchmarks {

/// Holds operands that are uniform on [-1, 1). Those that `tune` verifies with have few significant
/// bits, and a card draws less power on such data.
class Product final : private Queue {
 public:
  Product(Device& device, const std::string& shape);

  [[nodiscard]] std::int64_t size(const std::string& name) const;
  [[nodiscard]] const std::vector<Parameter>& parameters() const;
  [[nodiscard]] Memory& memory(const std::string& buffer) const;
  /// What `multiply` leaves in a C that was full of NaNs.
  [[nodiscard]] std::vector<float> result_of(const std::function<void()>& multiply) const;

  /// Launches `configuration` of the built program, and returns the time of its kernels.
  Milliseconds multiply(Module& program, const Values& configuration);
  [[nodiscard]] Program program(const Values& configuration) const;

 private:
  [[nodiscard]] Range part() const override { return {0, m_declaration.extent}; }
  [[nodiscard]] Range held(BufferId /*id*/) const override { return part(); }
  void launch(const Launch& launch) override;
  void swap(BufferId first, BufferId second) override;
  void read(BufferId id, std::size_t offset, std::span<std::byte> destination) override;
  void write(BufferId id, std::size_t offset, std::span<const std::byte> source) override;

  [[nodiscard]] BufferId id_of(const std::string& buffer) const;

  Device& m_device;
  ProblemBundle m_bundle;
  Problem m_problem;
  Declaration m_declaration;
  std::vector<std::unique_ptr<Memory>> m_owned;
  std::vector<Memory*> m_buffers;
  Module* m_program = nullptr;
};

}  // namespace portune::benchmarks
