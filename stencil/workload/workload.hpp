// A stencil as a workload: its buffers, its steps, and how it is split.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/workload/remarks.hpp"
#include "portune/margins.hpp"
#include "stencil/codegen/kernel.hpp"
#include "stencil/workload/instance.hpp"

namespace portune::stencil {

class StencilWorkload final : public WorkloadWithMargins, public Remarks {
 public:
  explicit StencilWorkload(Setup& setup)
      : StencilWorkload(instantiate(dynamic_cast<SourceSetup&>(setup))) {}
  explicit StencilWorkload(Instance instance);

  [[nodiscard]] const Instance& instance() const { return m_instance; }
  [[nodiscard]] const TunableKernel& kernel() const { return m_kernel; }
  /// Of a position in Stencil::arguments. Nothing for a scalar.
  [[nodiscard]] std::optional<BufferId> buffer_of(std::size_t argument) const;

  [[nodiscard]] Declaration declare() const override;
  void fill(std::span<const HostBuffer> buffers) const override;
  [[nodiscard]] std::vector<Margins> reference_with_margins(
      std::span<const HostBuffer> buffers) const override;
  [[nodiscard]] std::vector<Program> programs(const Configuration& configuration) const override;
  [[nodiscard]] Plan plan(const Configuration& configuration) const override;
  void run(const Configuration& configuration, Position position, Queue& queue) const override;
  [[nodiscard]] std::vector<std::string> remarks() const override { return m_instance.notes; }

 private:
  [[nodiscard]] BufferId id_of(std::size_t argument) const { return buffer_of(argument).value(); }
  [[nodiscard]] Buffer declare_buffer(std::size_t argument) const;
  [[nodiscard]] Work work() const;
  void fill_argument(std::size_t argument, const HostBuffer& buffer) const;

  Instance m_instance;
  TunableKernel m_kernel;
  /// By BufferId, the positions in Stencil::arguments of the images and arrays.
  std::vector<std::size_t> m_arguments;
};

}  // namespace portune::stencil
