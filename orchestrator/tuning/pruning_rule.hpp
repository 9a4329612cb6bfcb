// Which configurations would use a device poorly, judged by the shapes of their launches alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/device.hpp"
#include "worker/problems/geometry.hpp"

namespace portune::orchestrator {

/// Why a configuration is left out, if it is. A low score is put down to its weakest part.
enum class Cull : std::uint8_t { none, limits, unit_load, batch_use, parallelism };

/// docs/pruning.md gives the formulas, and what they were tried on.
class PruningRule {
 public:
  /// `saturation` is the probe's, in batches on each unit.
  PruningRule(DeviceInfo device, double batch_width, double saturation);

  /// Configurations that differ only at launch have the same `build`, numbered from 0.
  void add(const worker::Geometry& geometry, std::size_t build);
  /// For each that was added, in order. The best always stays, and so does one of unknown shape.
  [[nodiscard]] std::vector<Cull> culls() const;

 private:
  /// Each is the share of the device's speed that is not lost to that cause.
  struct Shares {
    double unit_load = 1;
    double batch_use = 1;
    double parallelism = 1;

    [[nodiscard]] double score() const { return unit_load * batch_use * parallelism; }
  };

  struct Entry {
    enum class Kind : std::uint8_t { rated, unknown, doomed };

    Kind kind = Kind::rated;
    Shares shares;
    std::size_t build = 0;
    /// Along x.
    double groups = 0;
    double group_size = 0;
  };

  [[nodiscard]] bool is_doomed(const worker::Geometry& geometry) const;
  [[nodiscard]] bool rates_tiles() const { return m_device.is_cpu() && m_knows_width; }
  [[nodiscard]] Shares rate(const worker::Grid& grid) const;
  [[nodiscard]] Shares final_shares(const Entry& entry) const;

  DeviceInfo m_device;
  double m_batch_width;
  double m_saturation;
  std::vector<Entry> m_entries;
  /// The problem's, going by the configuration with the most work-items along x.
  double m_width = 0;
  /// For each build, the fewest work-items along x that it is launched with.
  std::vector<double> m_fewest_items;
  /// Launches of several shapes may each cover something else.
  bool m_knows_width = true;
};

}  // namespace portune::orchestrator
