#include "benchmarks/gemm/product.hpp"

#include <algorithm>
#include <cmath>
#include <portune/random.hpp>
#include <utility>

#include "core/workload/program_text.hpp"
#include "worker/executor/load_problem.hpp"
#include "worker/problems/survey.hpp"

namespace portune::benchmarks {

Product::Product(Device& device, const std::string& shape)
    : m_device(device),
      m_bundle(worker::gather_problem("blas/gemm", {shape})),
      m_problem(worker::load_problem(m_bundle, device.info().language)),
      m_declaration(m_problem.workload->declare()) {
  for (const Buffer& buffer : m_declaration.buffers) {
    // The other buffers, of floats or of counts, start from zero.
    std::vector<float> initial(buffer.length);
    for (std::size_t i = 0; buffer.access == Access::read_only && i < initial.size(); ++i) {
      initial[i] = static_cast<float>(2 * random_unit(m_buffers.size(), i) - 1);
    }
    const std::span<const std::byte> bytes = std::as_bytes(std::span(initial));
    m_buffers.push_back(m_owned.emplace_back(device.allocate(bytes.size(), 0)).get());
    device.write(*m_buffers.back(), 0, bytes);
  }
}

std::int64_t Product::size(const std::string& name) const {
  return m_problem.description.sizes.at(name);
}

const std::vector<Parameter>& Product::parameters() const { return m_declaration.parameters; }

Memory& Product::memory(const std::string& buffer) const { return *m_buffers.at(id_of(buffer)); }

std::vector<float> Product::result_of(const std::function<void()>& multiply) const {
  std::vector<float> elements(m_declaration.buffers.at(id_of("c")).length, NAN);
  m_device.write(memory("c"), 0, std::as_bytes(std::span(elements)));
  multiply();
  m_device.read(memory("c"), 0, std::as_writable_bytes(std::span(elements)));
  return elements;
}

Program Product::program(const Values& configuration) const {
  return final_programs(*m_problem.workload, {parameters(), configuration}).at(0);
}

Milliseconds Product::multiply(Module& program, const Values& configuration) {
  m_program = &program;
  m_problem.workload->run({parameters(), configuration}, {}, *this);
  return m_device.finish();
}

void Product::launch(const Launch& launch) { m_device.enqueue(*m_program, launch, m_buffers); }

void Product::swap(BufferId first, BufferId second) {
  std::swap(m_buffers.at(first), m_buffers.at(second));
}

void Product::read(BufferId id, std::size_t offset, std::span<std::byte> destination) {
  m_device.read(*m_buffers.at(id), offset, destination);
}

void Product::write(BufferId id, std::size_t offset, std::span<const std::byte> source) {
  m_device.write(*m_buffers.at(id), offset, source);
}

BufferId Product::id_of(const std::string& buffer) const {
  const auto& all = m_declaration.buffers;
  return static_cast<BufferId>(std::ranges::find(all, buffer, &Buffer::name) - all.begin());
}

}  // namespace portune::benchmarks
