// Chooses cluster centres among points by local search for facility location: a centre is open
// while it saves its points more than a price. Derived from Rodinia's benchmark of this name.

#include <algorithm>
#include <array>
#include <numeric>
#include <portune/plugin.hpp>
#include <portune/random.hpp>

#include "measure.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/fill.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "trial.cl.hpp"
#include "unroll.cl.hpp"

namespace portune::suites {
namespace {

enum Buffers : BufferId {
  coordinates,
  candidates,
  centres,
  slot_of,
  costs,
  price,
  distances,
  tally,
  moves,
};
enum Programs : std::size_t { measuring, trying };

/// Of keeping a centre open, and the bounds of its bisection. The kernel declares the same.
struct Price {
  std::int64_t low;
  std::int64_t now;
  std::int64_t high;
};

/// No more centres than this are open at once.
constexpr std::size_t slots = 64;
constexpr std::int32_t none = -1;
/// Coordinates are whole numbers below this, and a float holds any squared distance exactly.
constexpr std::int64_t levels = 64;
constexpr std::int64_t most_dimensions = 2048;
constexpr std::int64_t largest_batch = 16;
constexpr std::int64_t widest_vector = 16;

std::vector<Parameter> parameters() {
  return {
      {"group_size", {8, 32, 64, 96, 128, 192, 256, 512}, 256},
      {"vector_width", {1, 2, 4, 8, widest_vector}, 1},
      {"vectors_per_item", {1, 2, 3}, 1},
      {"batch", {1, 2, 3, 4, 6, 8, 12, largest_batch}, 1},
      {"local_candidates", {false, true}, true},
      {"unroll_dimensions", {1, 4, 8}, 1},
      {"trial_group", {1, 128, 256, 512}, 256, Binding::launch},
      {"trial_points", {1, 2, 4, 1024}, 1, Binding::launch},
  };
}

std::vector<std::string> conditions() {
  return {
      // The sums stay in registers.
      "vector_width * vectors_per_item * batch <= min(96, 32768 // group_size)",
      "not local_candidates or batch * dimensions <= 12000",
      // Longer bodies are slow to compile.
      "unroll_dimensions * vectors_per_item * batch <= 64",
      "128 <= trial_group * trial_points <= 2048",
      // A work-group's tally fits an int.
      "trial_group * trial_points * dimensions * " + std::to_string(levels * levels) + " <= 2**31",
  };
}

/// The search on the host, in the buffers that hold its outcome.
class Search {
 public:
  explicit Search(std::span<const HostBuffer> buffers)
      : m_centres(buffers[centres]),
        m_slot_of(buffers[slot_of]),
        m_costs(buffers[costs]),
        m_price(buffers[price].as<Price>().front()) {}

  void try_candidate(std::int32_t candidate, Elements<const std::int32_t> distance) {
    std::array<std::int64_t, slots> refunds{};
    const Elements<std::int64_t> refund(refunds);
    std::ranges::transform(m_centres, refund.begin(),
                           [&](std::int32_t centre) { return centre == none ? 0 : m_price.now; });
    std::int64_t gain = -m_price.now;
    for (std::int64_t point = 0; point < std::ssize(distance); ++point) {
      (distance[point] < m_costs[point] ? gain : refund[m_slot_of[point]]) +=
          m_costs[point] - distance[point];
    }
    std::int32_t vacant = none;
    for (std::int32_t slot = slots - 1; slot >= 0; --slot) {
      gain += std::max<std::int64_t>(refund[slot], 0);
      vacant = m_centres[slot] == none || refund[slot] > 0 ? slot : vacant;
    }
    if (gain <= 0 || vacant == none) {
      return;
    }
    for (std::int64_t point = 0; point < std::ssize(distance); ++point) {
      if (distance[point] < m_costs[point] || refund[m_slot_of[point]] > 0) {
        m_costs[point] = distance[point];
        m_slot_of[point] = vacant;
      }
    }
    std::ranges::transform(
        m_centres, refund, m_centres.begin(),
        [](std::int32_t centre, std::int64_t amount) { return amount > 0 ? none : centre; });
    m_centres[vacant] = candidate;
  }

  void adjust_price(std::int64_t most_open) {
    const std::int64_t open = std::ssize(m_centres) - std::ranges::count(m_centres, none);
    if (open > most_open) {
      m_price.low = m_price.now;
    } else if (2 * open < most_open) {
      m_price.high = m_price.now;
    }
    m_price.now = std::midpoint(m_price.low, m_price.high);
  }

 private:
  Elements<std::int32_t> m_centres;
  Elements<std::int32_t> m_slot_of;
  Elements<std::int32_t> m_costs;
  Price& m_price;
};

class Streamcluster final : public Workload {
 public:
  explicit Streamcluster(Setup& setup) {
    read_sizes(
        setup,
        {{"points", m_points, {150, 8192, 400'000}},
         {.name = "dimensions",
          .target = m_dimensions,
          .presets = {6, 32, 256},
          .most = most_dimensions},
         {.name = "centres", .target = m_most_open, .presets = {6, 20, 20}, .most = slots / 2},
         {"rounds", m_rounds, {8, 12, 12}},
         {"trials", m_trials_per_round, {2, 8, 12}}});
    require_indexable("points x dimensions", {pitch(), std::max(m_dimensions, largest_batch)});
    require_indexable("rounds x trials", {m_rounds, m_trials_per_round});
  }

  [[nodiscard]] Declaration declare() const override {
    const auto pairs = static_cast<double>(m_points * trials());
    return {.name = "rodinia/streamcluster",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {input_buffer("coordinates", ElementType::float32, m_dimensions * pitch()),
                        input_buffer("candidates", ElementType::int32, trials()),
                        updated_buffer("centres", ElementType::int32, slots),
                        updated_buffer("slot_of", ElementType::int32, m_points),
                        updated_buffer("costs", ElementType::int32, m_points),
                        updated_buffer("price", ElementType::int64, 3),
                        scratch_buffer("distances", ElementType::float32, largest_batch * pitch()),
                        working_buffer("tally", ElementType::int64, slots + 1),
                        scratch_buffer("moves", ElementType::int32, slots + 1)},
            .work = Work{pairs, "distances", pairs * static_cast<double>(4 * (m_dimensions + 2)),
                         pairs * static_cast<double>(3 * m_dimensions + 2)}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    scatter_points(Elements<float>(buffers[coordinates]));
    fill_integers(buffers[candidates].as<std::int32_t>(), candidates, 0,
                  static_cast<std::int32_t>(m_points - 1));
    // No centre is open, and every point pays more than any would cost it.
    const std::int64_t unserved = m_dimensions * (levels - 1) * (levels - 1) + 1;
    std::ranges::fill(buffers[centres].as<std::int32_t>(), none);
    std::ranges::fill(buffers[costs].as<std::int32_t>(), static_cast<std::int32_t>(unserved));
    buffers[price].as<Price>().front() = {0, m_points * unserved / 2, m_points * unserved};
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    // As bytes, the coordinates are read four times as fast.
    const std::span<const float> reals = buffers[coordinates].as<float>();
    const std::vector<std::uint8_t> bytes(reals.begin(), reals.end());
    const Elements<const std::int32_t> candidate(buffers[candidates]);
    Search search(buffers);
    for (std::int64_t trial = 0; trial < trials(); ++trial) {
      const std::vector<std::int32_t> distance = distances_to(candidate[trial], bytes.data());
      search.try_candidate(candidate[trial], Elements<const std::int32_t>(distance));
      if (ends_round(trial)) {
        search.adjust_price(m_most_open);
      }
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = unroll_cl + with_helpers(measure_cl)},
            {.source = trial_cl,
             .options = {define_option("SLOTS", slots)},
             .define_parameters = false}};
  }

  void run(const Configuration& configuration, Position /*position*/, Queue& queue) const override {
    const std::int64_t batch = configuration.integer("batch");
    for (std::int64_t trial = 0; trial < trials(); ++trial) {
      if (trial % batch == 0) {
        measure(configuration, trial, queue);
      }
      try_candidate(configuration, trial, trial % batch * pitch(), queue);
    }
  }

 private:
  [[nodiscard]] std::int64_t pitch() const { return rounded_up(m_points, widest_vector); }
  [[nodiscard]] std::int64_t trials() const { return m_rounds * m_trials_per_round; }
  [[nodiscard]] bool ends_round(std::int64_t trial) const {
    return (trial + 1) % m_trials_per_round == 0;
  }

  /// Around as many middles as centres are wanted, so that which of them open matters.
  void scatter_points(Elements<float> values) const {
    constexpr std::uint64_t spread = levels / 4;
    std::vector<std::int32_t> cloud_of(static_cast<std::size_t>(m_points));
    fill_integers(cloud_of, slot_of, 0, static_cast<std::int32_t>(m_most_open - 1));
    std::vector<std::int32_t> middles(static_cast<std::size_t>(m_dimensions * m_most_open));
    fill_integers(middles, centres, 0, levels - spread);
    for (std::int64_t dimension = 0; dimension < m_dimensions; ++dimension) {
      const std::int32_t* middle = middles.data() + dimension * m_most_open;
      std::int64_t at = dimension * pitch();
      for (const std::int32_t cloud : cloud_of) {
        const auto noise = static_cast<std::int32_t>(
            random_bits(coordinates, static_cast<std::uint64_t>(at)) % spread);
        values[at++] = static_cast<float>(middle[cloud] + noise);
      }
    }
  }

  [[nodiscard]] std::vector<std::int32_t> distances_to(std::int32_t candidate,
                                                       const std::uint8_t* row) const {
    std::vector<std::int32_t> squares(static_cast<std::size_t>(m_points));
    for (std::int64_t dimension = 0; dimension < m_dimensions; ++dimension, row += pitch()) {
      std::transform(squares.begin(), squares.end(), row, squares.begin(),
                     [own = row[candidate]](std::int32_t sum, std::uint8_t other) {
                       return sum + static_cast<std::uint16_t>((other - own) * (other - own));
                     });
    }
    return squares;
  }

  void measure(const Configuration& configuration, std::int64_t first_trial, Queue& queue) const {
    const std::int64_t group = configuration.integer("group_size");
    const std::int64_t tile =
        group * configuration.integer("vectors_per_item") * configuration.integer("vector_width");
    const std::int64_t staged =
        configuration.flag("local_candidates") ? configuration.integer("batch") : 0;
    queue.launch({.program = measuring,
                  .kernel = "measure",
                  .groups = {groups_for(m_points, tile)},
                  .group_size = {group},
                  .arguments = {buffer(coordinates), buffer(candidates), buffer(distances),
                                local_array<float>(staged * m_dimensions), int_argument(pitch()),
                                int_argument(m_dimensions), int_argument(first_trial),
                                int_argument(trials())}});
  }

  /// The distances to the trial's candidate begin at `offset`.
  void try_candidate(const Configuration& configuration, std::int64_t trial, std::int64_t offset,
                     Queue& queue) const {
    const std::int64_t group = configuration.integer("trial_group");
    const std::int64_t turns = configuration.integer("trial_points");
    const std::int64_t groups = groups_for(m_points, group * turns);
    queue.launch(
        {.program = trying,
         .kernel = "add_up",
         .groups = {groups},
         .group_size = {group},
         .arguments = {buffer(distances), buffer(costs), buffer(slot_of), buffer(tally),
                       int_argument(offset), int_argument(m_points), int_argument(turns)}});
    queue.launch(
        {.program = trying,
         .kernel = "decide",
         .group_size = {slots},
         .arguments = {buffer(tally), buffer(centres), buffer(price), buffer(moves),
                       buffer(candidates), int_argument(trial),
                       int_argument(ends_round(trial) ? 1 : 0), int_argument(m_most_open)}});
    queue.launch(
        {.program = trying,
         .kernel = "move_points",
         .groups = {groups},
         .group_size = {group},
         .arguments = {buffer(distances), buffer(moves), buffer(costs), buffer(slot_of),
                       int_argument(offset), int_argument(m_points), int_argument(turns)}});
  }

  std::int64_t m_points = 0;
  std::int64_t m_dimensions = 0;
  std::int64_t m_most_open = 0;
  std::int64_t m_rounds = 0;
  std::int64_t m_trials_per_round = 0;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::Streamcluster);
