#pragma once

#include "orchestrator/cluster/transport.hpp"
#include "worker/worker.hpp"

namespace portune::orchestrator {

/// All that a rank other than the root does: relays between its worker and the root, until it is
/// released or gets a stop signal. Throws SystemError if the root falls silent.
void serve(Transport& transport, worker::Worker& worker, Seconds lease);

}  // namespace portune::orchestrator
