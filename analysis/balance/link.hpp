// How long bytes take to get from one place to another.
#pragma once

#include <limits>

namespace portune::analysis::balance {

/// The default costs nothing.
struct Link {
  /// One way.
  double latency_ms = 0;
  double bandwidth_gb_s = std::numeric_limits<double>::infinity();

  /// Without the latency.
  [[nodiscard]] double stream_ms(double bytes) const { return bytes / (bandwidth_gb_s * 1e6); }
  /// Nothing is sent for no bytes.
  [[nodiscard]] double time_ms(double bytes) const {
    return bytes > 0 ? latency_ms + stream_ms(bytes) : 0;
  }
};

struct Network {
  /// Between the hosts' copies of two devices that one rank drives.
  Link within_node;
  Link between_nodes;
};

/// Where none was measured: shared memory within a node, and 25 Gbit Ethernet between.
inline constexpr Network usual_network{.within_node = {0.02, 5}, .between_nodes = {0.05, 3}};

}  // namespace portune::analysis::balance
