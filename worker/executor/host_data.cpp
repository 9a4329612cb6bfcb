#include "worker/executor/host_data.hpp"

#include "worker/slices.hpp"

namespace portune::worker {
namespace {

std::vector<HostBuffer> views_of(HostData& data) {
  std::vector<HostBuffer> views;
  for (Bytes& bytes : data) {
    views.emplace_back(bytes);
  }
  return views;
}

}  // namespace

HostData initial_data(const Workload& workload, const Declaration& declaration) {
  HostData data;
  for (const Buffer& buffer : declaration.buffers) {
    data.emplace_back(bytes_of(buffer));
  }
  workload.fill(views_of(data));
  return data;
}

HostData reference_data(const Workload& workload, HostData initial) {
  workload.reference(views_of(initial));
  return initial;
}

}  // namespace portune::worker
