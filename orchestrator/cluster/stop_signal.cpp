#include "orchestrator/cluster/stop_signal.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace portune::orchestrator {
namespace {

std::atomic<int> received = 0;  // NOLINT(*-non-const-global-variables): a handler has no other way

void note_signal(int number) {
  int none = 0;
  received.compare_exchange_strong(none, number);
}

}  // namespace

void catch_stop_signals() {
  std::signal(SIGINT, note_signal);
  std::signal(SIGTERM, note_signal);
  if (std::signal(SIGHUP, note_signal) == SIG_IGN) {  // as under nohup
    std::signal(SIGHUP, SIG_IGN);
  }
}

int stop_signal() { return received; }

}  // namespace portune::orchestrator
