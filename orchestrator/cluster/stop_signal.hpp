#pragma once

namespace portune::orchestrator {

/// From now on SIGINT, SIGTERM and SIGHUP only ask the process to stop, and end any wait.
void catch_stop_signals();
/// The first of them that has arrived, or 0.
[[nodiscard]] int stop_signal();

}  // namespace portune::orchestrator
