#pragma once

#include <memory>
#include <vector>

#include "core/support/time.hpp"
#include "worker/messages.hpp"
#include "worker/parcel.hpp"

namespace portune::worker {

/// One rank's work. It runs in its caller's loop, and once its devices are listed blocks only in
/// `wait`.
class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  virtual ~Worker() = default;

  [[nodiscard]] virtual Inventory inventory() = 0;
  virtual void accept(const ToWorker& message) = 0;
  /// Does whatever can be done now, and returns what the root should hear.
  [[nodiscard]] virtual std::vector<ToRoot> advance() = 0;
  /// Sleeps until `advance` may have something to do, or a signal arrives. While parts of a
  /// split job are at work, their needs set the pace in place of `at_most`.
  virtual void wait(Seconds at_most) = 0;

  /// What should go to other ranks' workers now.
  [[nodiscard]] virtual std::vector<Parcel> take_parcels() { return {}; }
  virtual void deliver(std::string&& /*parcel*/) {}
};

/// The one that measures on this host's devices.
[[nodiscard]] std::unique_ptr<Worker> make_device_worker();

}  // namespace portune::worker
