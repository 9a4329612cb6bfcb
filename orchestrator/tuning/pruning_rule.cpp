#include "orchestrator/tuning/pruning_rule.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "core/counters/occupancy.hpp"
#include "worker/executor/resources.hpp"

namespace portune::orchestrator {
namespace {

using worker::Grid;

/// A score this close to the best is never pruned, so a space of good shapes stays nearly whole.
constexpr double good_share = 0.8;
/// The scores of a CPU's tiles lie closer together.
constexpr double good_share_of_tiles = 0.95;
/// On a CPU, starting a work-item's row of cells costs about this many cells.
constexpr double item_cost = 0.5;

double items_of(const Grid& grid) {
  return real_volume(grid.groups) * real_volume(grid.group_size);
}

/// The one with the most work-items. Those of different kernels do unlike amounts of work, so
/// there is no weighing one kernel's score against another's.
std::uint32_t main_kernel(const worker::Geometry& geometry) {
  std::map<std::uint32_t, double> items;
  for (const Grid& grid : geometry) {
    items[grid.kernel] += items_of(grid);
  }
  return std::ranges::max_element(items, {}, [](const auto& entry) { return entry.second; })->first;
}

}  // namespace

PruningRule::PruningRule(DeviceInfo device, double batch_width, double saturation)
    : m_device(std::move(device)), m_batch_width(batch_width), m_saturation(saturation) {}

void PruningRule::add(const worker::Geometry& geometry, std::size_t build) {
  Entry& entry = m_entries.emplace_back();
  if (geometry.empty() || is_doomed(geometry)) {
    entry.kind = geometry.empty() ? Entry::Kind::unknown : Entry::Kind::doomed;
    return;
  }
  // A launch takes as long as its work-items over its score. Each loss is applied in turn.
  double items = 0;
  double after_load = 0;
  double after_batches = 0;
  double after_all = 0;
  const std::uint32_t main = main_kernel(geometry);
  for (const Grid& grid : geometry) {
    if (grid.kernel != main) {
      continue;
    }
    const Shares shares = rate(grid);
    items += items_of(grid);
    after_load += items_of(grid) / shares.unit_load;
    after_batches += items_of(grid) / shares.unit_load / shares.batch_use;
    after_all += items_of(grid) / shares.score();
  }
  entry.shares = {items / after_load, after_load / after_batches, after_batches / after_all};

  const Grid& first = geometry.front();
  m_knows_width = m_knows_width && std::ranges::all_of(geometry, [&](const Grid& grid) {
                    return grid.groups == first.groups && grid.group_size == first.group_size;
                  });
  entry.groups = static_cast<double>(first.groups.x);
  entry.group_size = static_cast<double>(first.group_size.x);
  // The last group may be nearly empty.
  m_width = std::max(m_width, (entry.groups - 1) * entry.group_size + 1);
  entry.build = build;
  if (build >= m_fewest_items.size()) {
    m_fewest_items.resize(build + 1, std::numeric_limits<double>::infinity());
  }
  m_fewest_items[build] = std::min(m_fewest_items[build], entry.groups * entry.group_size);
}

std::vector<Cull> PruningRule::culls() const {
  std::vector<double> scores;
  Shares best{0, 0, 0};
  for (const Entry& entry : m_entries) {
    if (entry.kind == Entry::Kind::rated) {
      const Shares shares = final_shares(entry);
      scores.push_back(shares.score());
      best = shares.score() > best.score() ? shares : best;
    }
  }
  std::vector<Cull> culls(m_entries.size(), Cull::none);
  // If nothing can run, the failures should say why.
  if (scores.empty()) {
    return culls;
  }
  const auto middle = scores.begin() + std::ssize(scores) / 2;
  std::ranges::nth_element(scores, middle);
  const double good = best.score() * (rates_tiles() ? good_share_of_tiles : good_share);

  std::ranges::transform(m_entries, culls.begin(), [&](const Entry& entry) {
    if (entry.kind != Entry::Kind::rated) {
      return entry.kind == Entry::Kind::doomed ? Cull::limits : Cull::none;
    }
    const Shares shares = final_shares(entry);
    if (shares.score() > *middle || shares.score() >= good) {
      return Cull::none;
    }
    return std::min({std::pair(shares.unit_load / best.unit_load, Cull::unit_load),
                     std::pair(shares.batch_use / best.batch_use, Cull::batch_use),
                     std::pair(shares.parallelism / best.parallelism, Cull::parallelism)})
        .second;
  });
  return culls;
}

bool PruningRule::is_doomed(const worker::Geometry& geometry) const {
  return std::ranges::any_of(geometry, [this](const Grid& grid) {
    return worker::obstacle_to(grid, m_device.limits).has_value();
  });
}

PruningRule::Shares PruningRule::rate(const Grid& grid) const {
  const double groups = real_volume(grid.groups);
  const double units = m_device.device_class.compute_units;
  if (m_device.is_cpu()) {
    // Threads take groups as they come free, so at the end each waits for about half of one.
    return {.unit_load = groups / (groups + (units - 1) / 2)};
  }
  const std::int64_t items = volume(grid.group_size);
  double resident = std::ceil(groups / units);
  if (m_device.unit) {
    const std::int64_t room =
        resident_groups(*m_device.unit, {.local_bytes = grid.local_bytes}, items);
    resident = std::clamp(static_cast<double>(room), 1.0, resident);
  }
  const double batches = resident * std::ceil(static_cast<double>(items) / m_batch_width);
  // It rises as Little's law has it, and levels off gently, as measured throughput does.
  return {.unit_load = share_filled(groups, units),
          .batch_use = share_filled(static_cast<double>(items), m_batch_width),
          .parallelism = 1 - std::exp(-batches / m_saturation)};
}

// A CPU's compiler fills a batch from neighbouring work-items or from one work-item's cells. So
// what counts is the width of a group's tile, each row of which wastes about half a batch.
PruningRule::Shares PruningRule::final_shares(const Entry& entry) const {
  Shares shares = entry.shares;
  if (rates_tiles()) {
    const double tile = std::max(entry.group_size, m_width / entry.groups);
    shares.batch_use = tile / (tile + m_batch_width / 2);
    // Only one build's launches compare, since another's compiler may have removed the loop.
    shares.parallelism = (m_width + item_cost * m_fewest_items[entry.build]) /
                         (m_width + item_cost * entry.groups * entry.group_size);
  }
  return shares;
}

}  // namespace portune::orchestrator
