#include "worker/executor/host_data.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/error.hpp"
#include "worker/slices.hpp"

namespace portune::worker {
namespace {

using Writing = void (Workload::*)(std::span<const HostBuffer>) const;

HostData written_by(const Workload& workload, Writing write, HostData data) {
  std::vector<HostBuffer> views;
  for (Bytes& bytes : data) {
    views.emplace_back(bytes);
  }
  try {
    (workload.*write)(views);
  } catch (const std::invalid_argument& refusal) {
    throw InputError(refusal.what());
  }
  return data;
}

}  // namespace

HostData initial_data(const Workload& workload, const Declaration& declaration) {
  HostData data;
  for (const Buffer& buffer : declaration.buffers) {
    data.emplace_back(bytes_of(buffer));
  }
  return written_by(workload, &Workload::fill, std::move(data));
}

HostData starting_data(const Workload& workload, const Declaration& declaration) {
  HostData data = initial_data(workload, declaration);
  for (BufferId id = 0; id < data.size(); ++id) {
    const Buffer& buffer = declaration.buffers[id];
    if (buffer.access == Access::write_only && buffer.check.comparison == Comparison::sum) {
      // Configurations leave different numbers of partial sums, so the rest must count for nothing.
      std::ranges::fill(data[id], std::byte{0});
    }
  }
  return data;
}

HostData reference_data(const Workload& workload, HostData initial) {
  return written_by(workload, &Workload::reference, std::move(initial));
}

}  // namespace portune::worker
