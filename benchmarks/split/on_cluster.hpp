#pragma once

#include <functional>

#include "orchestrator/cluster/cluster.hpp"
#include "orchestrator/cluster/serve.hpp"
#include "tests/support/delayed_transport.hpp"

namespace portune::benchmarks {

/// Runs `lead` on the root, while every other rank serves it. `delay` is added to each message.
inline void on_cluster(Seconds delay, const std::function<void(orchestrator::Cluster&)>& lead) {
  using namespace orchestrator;
  const std::unique_ptr<Transport> direct = connect();
  testing::DelayedTransport delayed(*direct, delay);
  Transport& transport = delay.count() > 0 ? delayed : *direct;
  if (const auto worker = worker::make_device_worker(); transport.rank() == root_rank) {
    Cluster cluster(transport, *worker, default_lease);
    lead(cluster);
  } else {
    serve(transport, *worker, default_lease);
  }
  transport.close(0);
}

}  // namespace portune::benchmarks
