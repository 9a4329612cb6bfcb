#include "orchestrator/cluster/serve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "core/error.hpp"
#include "orchestrator/cluster/pacer.hpp"
#include "orchestrator/cluster/stop_signal.hpp"

namespace portune::orchestrator {
namespace {

using worker::ToRoot;
using worker::ToWorker;

/// Before it places the devices, the root may be reading large files, in silence.
constexpr Seconds loading_time{120};
/// How long a rank that got a signal waits for the root to end the job in order.
constexpr Seconds parting_time{2};

/// A rank that exits without MPI_Finalize gives the job its own status. So where a rank is missing,
/// the others leave the root time to end the job with the right one.
void let_root_go_first() {
  constexpr Seconds head_start{5};
  for (const Stopwatch watch; stop_signal() == 0 && watch.elapsed() < head_start;) {
    std::this_thread::sleep_for(Milliseconds(10));
  }
}

class Relay {
 public:
  Relay(Transport& transport, worker::Worker& worker, Seconds lease)
      : m_transport(transport),
        m_worker(worker),
        m_lease(lease),
        m_patience(lease + loading_time) {}

  void run() {
    send({m_worker.inventory()});
    while (receive()) {
      if (stop_signal() != 0 && !m_parting_ends) {
        m_parting_ends = m_now + parting_time;
        dismiss();
      }
      if (std::vector<ToRoot> messages = m_worker.advance(); !messages.empty()) {
        m_pacer.note_activity();
        send(messages);
      } else if (m_now - m_last_sent > m_lease / 4 && !m_dismissed) {
        send({worker::Heartbeat{}});
      }
      if (m_parting_ends && m_now > *m_parting_ends) {
        return;
      }
      if (m_now - m_last_heard > m_patience) {
        dismiss();
        throw SystemError(fmt::format("rank {} has not heard from the root for {}, and stops",
                                      m_transport.rank(), to_text(m_patience)));
      }
      m_worker.wait(m_pacer.next_sleep());
      for (worker::Parcel& parcel : m_worker.take_parcels()) {
        m_transport.send(parcel.rank, std::move(parcel.bytes));
      }
    }
  }

 private:
  void send(const std::vector<ToRoot>& messages) {
    m_transport.send(root_rank, std::make_shared<const std::string>(wire::encode(messages)));
    m_last_sent = m_now;
  }

  void dismiss() {
    if (!std::exchange(m_dismissed, true)) {
      m_worker.accept(worker::Dismissal{});
    }
  }

  /// False once released.
  bool receive() {
    m_now = m_clock.now();
    while (std::optional<Transport::Envelope> envelope = m_transport.receive()) {
      if (envelope->bytes.starts_with(worker::parcel_mark)) {
        m_worker.deliver(std::move(envelope->bytes));
        continue;
      }
      m_last_heard = m_now;
      for (const ToWorker& message : wire::decode<std::vector<ToWorker>>(envelope->bytes)) {
        if (const auto* release = std::get_if<worker::Release>(&message)) {
          if (release->all_present) {
            m_transport.expect_all_to_close();
          } else {
            let_root_go_first();
          }
          return false;
        }
        take(message);
      }
    }
    return true;
  }

  void take(const ToWorker& message) {
    if (std::holds_alternative<worker::Heartbeat>(message)) {
      return;
    }
    m_pacer.note_activity();
    if (std::holds_alternative<worker::Placement>(message)) {
      // The root may be held up by its disk, which is no reason for all the others to leave.
      m_patience = 2 * m_lease;
    } else if (std::holds_alternative<worker::Recess>(message)) {
      m_patience = m_lease + loading_time;
    }
    if (std::holds_alternative<worker::Dismissal>(message)) {
      dismiss();
    } else if (!m_dismissed) {
      m_worker.accept(message);
    }
  }

  Transport& m_transport;
  worker::Worker& m_worker;
  Seconds m_lease;
  Seconds m_patience;
  Pacer m_pacer;
  AwakeClock m_clock;
  Seconds m_now{};
  Seconds m_last_heard{};
  Seconds m_last_sent{};
  std::optional<Seconds> m_parting_ends;
  bool m_dismissed = false;
};

}  // namespace

void serve(Transport& transport, worker::Worker& worker, Seconds lease) {
  Relay(transport, worker, lease).run();
}

}  // namespace portune::orchestrator
