// The input is a T1 file, then optionally a kernel, a header and a data file, with a NUL between
// each two. Whatever they hold, loading and using the problem may throw only InputError
// or ConfigurationFailure.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/device.hpp"
#include "core/error.hpp"
#include "core/support/digest.hpp"
#include "core/support/text.hpp"
#include "core/t1/t1.hpp"
#include "core/workload/element.hpp"

namespace portune {
namespace {

class IdleQueue final : public Queue {
 public:
  [[nodiscard]] Range part() const override { return {0, 1}; }
  [[nodiscard]] Range held(BufferId /*id*/) const override { return {0, 1}; }
  void launch(const Launch& /*launch*/) override {}
  void swap(BufferId /*first*/, BufferId /*second*/) override {}
  void read(BufferId /*id*/, std::size_t /*offset*/, std::span<std::byte> /*to*/) override {}
  void write(BufferId /*id*/, std::size_t /*offset*/,
             std::span<const std::byte> /*from*/) override {}
};

ProblemBundle bundle_of(std::string_view input) {
  std::vector<std::string_view> parts = split(input, '\0');
  parts.resize(4);
  return {.path = "problem.json",
          .files = {{"problem.json", std::string(parts[0])},
                    {"k.cl", std::string(parts[1])},
                    {"a.h", std::string(parts[2])},
                    {"data.bin.digest", digest(parts[3])}},
          .binary_files = {{"data.bin", std::string(parts[3])}}};
}

void run_one_configuration(const Workload& workload, const Declaration& declaration) {
  Values values;
  for (const Parameter& parameter : declaration.parameters) {
    values.push_back(parameter.values.back());
  }
  const Configuration configuration(declaration.parameters, values);
  static_cast<void>(workload.programs(configuration));
  IdleQueue queue;
  workload.run(configuration, {}, queue);
  for (BufferId id = 0; id < declaration.buffers.size(); ++id) {
    static_cast<void>(workload.checked_range(configuration, id));
  }
}

void fill_if_small(const Workload& workload, const Declaration& declaration) {
  constexpr std::size_t longest_buffer = 1024;
  std::vector<std::vector<std::byte>> memory;
  std::vector<HostBuffer> buffers;
  for (const Buffer& declared : declaration.buffers) {
    if (declared.length > longest_buffer) {
      return;
    }
    buffers.emplace_back(memory.emplace_back(declared.length * size_of(declared.type)));
  }
  workload.fill(buffers);
  workload.reference(buffers);
}

void exercise(std::string_view input) {
  const ProblemBundle bundle = bundle_of(input);
  const Problem problem = t1::load(bundle);
  if (problem.description.program) {
    return;
  }
  const Declaration declaration = problem.workload->declare();
  run_one_configuration(*problem.workload, declaration);
  fill_if_small(*problem.workload, declaration);
}

}  // namespace
}  // namespace portune

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    portune::exercise({static_cast<const char*>(static_cast<const void*>(data)), size});
  } catch (const portune::InputError&) {
    // Refusing is right.
  } catch (const portune::ConfigurationFailure&) {
    // So is failing a configuration whose kernel takes other arguments.
  }
  return 0;
}
