#pragma once

#include <vector>

#include "worker/split/part/part_buffers.hpp"
#include "worker/split/part/postbox.hpp"
#include "worker/split/part/routes.hpp"

namespace portune::worker::splitting {

/// Carries slices along one part's routes, as often as wanted: `fetch`, wait for the device,
/// `send`, `receive`. The object must last until the device has next been waited for.
class Exchange {
 public:
  Exchange(Routes routes, PartBuffers& buffers, Postbox& postbox);

  [[nodiscard]] const Routes& routes() const { return m_routes; }
  [[nodiscard]] bool is_empty() const {
    return m_outgoing.empty() && m_incoming.empty() && m_reductions.empty();
  }

  void fetch();
  void send();
  void receive();

 private:
  struct Reduction {
    Bytes own;
    Bytes other;
    Bytes total;
  };

  void combine(BufferId id, Reduction& reduction);
  [[nodiscard]] Range whole() const { return {0, m_buffers.declaration().extent}; }

  Routes m_routes;
  PartBuffers& m_buffers;
  Postbox& m_postbox;
  /// One for each of the routes' sends, receives and reductions.
  std::vector<Bytes> m_outgoing;
  std::vector<Bytes> m_incoming;
  std::vector<Reduction> m_reductions;
};

}  // namespace portune::worker::splitting
