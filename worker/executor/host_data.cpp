#include "worker/executor/host_data.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/error.hpp"
#include "worker/slices.hpp"

namespace portune::worker {
namespace {

using Writing = void (Workload::*)(std::span<const HostBuffer>) const;

void write_with(const Workload& workload, Writing write, std::span<const HostBuffer> buffers) {
  try {
    (workload.*write)(buffers);
  } catch (const std::invalid_argument& refusal) {
    throw InputError(refusal.what());
  }
}

HostData zeroed_data(const Declaration& declaration) {
  HostData data;
  for (const Buffer& buffer : declaration.buffers) {
    data.emplace_back(bytes_of(buffer));
  }
  return data;
}

std::vector<HostBuffer> views_of(HostData& data) { return {data.begin(), data.end()}; }

}  // namespace

HostData initial_data(const Workload& workload, const Declaration& declaration) {
  HostData data = zeroed_data(declaration);
  write_with(workload, &Workload::fill, views_of(data));
  return data;
}

void fill_for_start(const Workload& workload, const Declaration& declaration,
                    std::span<const HostBuffer> buffers) {
  write_with(workload, &Workload::fill, buffers);
  for (BufferId id = 0; id < buffers.size(); ++id) {
    const Buffer& buffer = declaration.buffers[id];
    if (buffer.access == Access::write_only && buffer.check.comparison == Comparison::sum) {
      // Configurations leave different numbers of partial sums, so the rest must count for nothing.
      std::ranges::fill(buffers[id].as<std::byte>(), std::byte{0});
    }
  }
}

HostData starting_data(const Workload& workload, const Declaration& declaration) {
  HostData data = zeroed_data(declaration);
  fill_for_start(workload, declaration, views_of(data));
  return data;
}

HostData reference_data(const Workload& workload, HostData initial) {
  write_with(workload, &Workload::reference, views_of(initial));
  return initial;
}

}  // namespace portune::worker
