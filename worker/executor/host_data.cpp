#include "worker/executor/host_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "core/error.hpp"
#include "core/reference.hpp"
#include "worker/executor/comparison.hpp"
#include "worker/executor/slices.hpp"

namespace portune::worker {
namespace {

/// A workload refuses its input with std::invalid_argument.
template <class Call>
auto with_refusals(Call call) {
  try {
    return call();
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
  with_refusals([&] { workload.fill(views_of(data)); });
  return data;
}

void fill_for_start(const Workload& workload, const Declaration& declaration,
                    std::span<const HostBuffer> buffers) {
  with_refusals([&] { workload.fill(buffers); });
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

Reference reference_of(const Workload& workload, const Declaration& declaration, HostData initial) {
  std::vector<Margins> margins =
      with_refusals([&] { return compute_reference(workload, views_of(initial)); });
  margins.resize(initial.size());
  for (BufferId id = 0; id < margins.size(); ++id) {
    const Buffer& buffer = declaration.buffers[id];
    if (!is_checked_output(buffer) || buffer.check.comparison != Comparison::element_wise) {
      margins[id] = Margins();
    } else if (!margins[id].empty() && margins[id].size() != buffer.length) {
      throw InputError(fmt::format("the reference gives {} margins for the {} elements of {}",
                                   margins[id].size(), buffer.length, buffer.name));
    }
  }
  return {std::move(initial), std::move(margins)};
}

}  // namespace portune::worker
