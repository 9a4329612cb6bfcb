// One training step of a sigmoid network with many inputs, 16 hidden units and one output. Derived
// from Rodinia's benchmark of this name.

#include <array>
#include <cmath>
#include <portune/plugin.hpp>

#include "narrow_layer.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/fill.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "unroll.cl.hpp"
#include "wide_layer.cl.hpp"

namespace portune::suites {
namespace {

/// In each layer, the last input is 1 and its weights are the biases.
enum Buffers : BufferId {
  inputs,
  weights,
  changes,
  output_weights,
  output_changes,
  hidden,
  deltas,
  sums,
  next_sums,
};
enum Programs : std::size_t { wide_layer, narrow_layer };

constexpr std::int64_t hidden_units = 16;
constexpr double rate = 0.3;
constexpr double momentum = 0.3;
constexpr double target = 0.1;

/// The fewest rows in a work-group of the forward pass.
constexpr std::int64_t smallest_tile = 16;
/// The items for each unit in a work-group that adds rows, and the rows that it adds.
constexpr std::int64_t adding_items = 16;
constexpr std::int64_t block = 512;

/// A lost input moves a hidden unit by 1e-4 even at the large size.
constexpr Tolerance activity_tolerance{.absolute = 3e-6};
/// A change is about 1e-3.
constexpr Tolerance weight_tolerance{.absolute = 2e-7, .relative = 1e-6};

std::vector<Parameter> parameters() {
  return {
      {"vector_width", {1, 2, 4, 8, 16}, 1},
      // Each kernel's items for one column, and its rows for one item.
      {"forward_items", {1, 4, 8, 16, 24, 32, 48, 64, 128}, 16},
      {"forward_rows", {1, 2, 4, 6, 8, 16, 32, 64, 256}, 1},
      {"adjust_items", {1, 8, 16, 24, 32, 64, 128}, 16, Binding::launch},
      {"adjust_rows", {1, 2, 3, 4, 16, 256}, 1, Binding::launch},
      {"adjacent_rows", {false, true}, false},
      {"unroll_rows", {1, 4, 8}, 1},
  };
}

std::vector<std::string> conditions() {
  const std::string least = std::to_string(smallest_tile);
  return {
      least + " <= forward_items * forward_rows <= 4096",
      least + " <= adjust_items * adjust_rows <= 4096",
      "max(forward_items, adjust_items) * " + std::to_string(hidden_units) +
          " <= 1024 * vector_width",
      "unroll_rows <= forward_rows",
      "not adjacent_rows or max(forward_rows, adjust_rows) > 1",
  };
}

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

void adjust(float& weight, float& change, double delta, double input) {
  change = static_cast<float>(rate * delta * input + momentum * static_cast<double>(change));
  weight += change;
}

class Backprop final : public Workload {
 public:
  explicit Backprop(Setup& setup) {
    read_sizes(setup, {{"inputs", m_inputs, {600, 65'536, 4'194'304}}});
    require_indexable("(inputs + 1) x 16", {rows(), hidden_units});
  }

  [[nodiscard]] Declaration declare() const override {
    constexpr ElementType real = ElementType::float32;
    const std::int64_t cells = rows() * hidden_units;
    const std::int64_t most_sums = groups_for(rows(), smallest_tile) * hidden_units;
    const auto trained = static_cast<double>(cells);
    return {.name = "rodinia/backprop",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {input_buffer("inputs", real, rows()),
                        updated_buffer("weights", real, cells, weight_tolerance),
                        updated_buffer("changes", real, cells, weight_tolerance),
                        updated_buffer("output_weights", real, hidden_units + 1, weight_tolerance),
                        updated_buffer("output_changes", real, hidden_units + 1, weight_tolerance),
                        output_buffer("hidden", real, hidden_units, activity_tolerance),
                        scratch_buffer("deltas", real, hidden_units),
                        scratch_buffer("sums", real, most_sums),
                        scratch_buffer("next_sums", real, most_sums)},
            // Both passes read the inputs and weights. The second also reads the changes, and
            // writes them and the weights.
            .work = Work{trained, "weights", sizeof(float) * trained * (5 + 2.0 / hidden_units),
                         6 * trained}};
  }

  /// The weights are small and of both signs. A saturated unit would learn nothing.
  void fill(std::span<const HostBuffer> buffers) const override {
    const auto fill_within = [&](BufferId id, double bound) {
      fill_reals(buffers[id].as<float>(), id, -bound, bound);
    };
    fill_reals(buffers[inputs].as<float>(), inputs, 0, 1);
    buffers[inputs].as<float>().back() = 1;
    fill_within(weights, 2 / std::sqrt(rows()));
    fill_within(output_weights, 0.5);
    fill_within(changes, 2e-3);
    fill_within(output_changes, 2e-3);
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    using Row = std::array<float, hidden_units>;
    constexpr std::size_t bias = hidden_units;
    const Elements<const float> input(buffers[inputs]);
    const Elements<Row> weight(buffers[weights]);
    const Elements<Row> change(buffers[changes]);
    const std::span<float> output_weight = buffers[output_weights].as<float>();
    const std::span<float> output_change = buffers[output_changes].as<float>();

    std::array<double, hidden_units> activity{};
    for (std::int64_t row = 0; row < rows(); ++row) {
      for (std::size_t unit = 0; unit < activity.size(); ++unit) {
        activity[unit] += double{input[row]} * double{weight[row][unit]};
      }
    }
    double received = output_weight[bias];
    for (std::size_t unit = 0; unit < activity.size(); ++unit) {
      activity[unit] = sigmoid(activity[unit]);
      buffers[hidden].as<float>()[unit] = static_cast<float>(activity[unit]);
      received += activity[unit] * double{output_weight[unit]};
    }
    const double output = sigmoid(received);
    const double output_delta = output * (1 - output) * (target - output);

    std::array<double, hidden_units> delta{};
    for (std::size_t unit = 0; unit < delta.size(); ++unit) {
      delta[unit] =
          activity[unit] * (1 - activity[unit]) * double{output_weight[unit]} * output_delta;
      adjust(output_weight[unit], output_change[unit], output_delta, activity[unit]);
    }
    adjust(output_weight[bias], output_change[bias], output_delta, 1);
    for (std::int64_t row = 0; row < rows(); ++row) {
      for (std::size_t unit = 0; unit < delta.size(); ++unit) {
        adjust(weight[row][unit], change[row][unit], delta[unit], input[row]);
      }
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    const std::vector<std::string> constants{
        define_option("HIDDEN", hidden_units), "-DRATE=" + std::to_string(rate) + "f",
        "-DMOMENTUM=" + std::to_string(momentum) + "f", "-DTARGET=" + std::to_string(target) + "f"};
    return {{.source = unroll_cl + with_helpers(wide_layer_cl), .options = constants},
            {.source = narrow_layer_cl, .options = constants, .define_parameters = false}};
  }

  void run(const Configuration& configuration, Position /*position*/, Queue& queue) const override {
    const std::int64_t items_per_row = hidden_units / configuration.integer("vector_width");
    const std::int64_t forward_items = configuration.integer("forward_items");
    const std::int64_t tiles =
        groups_for(rows(), forward_items * configuration.integer("forward_rows"));
    queue.launch(
        {.program = wide_layer,
         .kernel = "feed_forward",
         .groups = {tiles},
         .group_size = {items_per_row, forward_items},
         .arguments = {buffer(inputs), buffer(weights), buffer(sums), int_argument(rows())}});
    add_into_one_row(tiles, queue);
    queue.launch({.program = narrow_layer,
                  .kernel = "turn_back",
                  .group_size = {hidden_units + 1},
                  .arguments = {buffer(sums), buffer(hidden), buffer(deltas),
                                buffer(output_weights), buffer(output_changes)}});
    const std::int64_t adjust_items = configuration.integer("adjust_items");
    const std::int64_t turns = configuration.integer("adjust_rows");
    queue.launch({.program = wide_layer,
                  .kernel = "adjust",
                  .groups = {groups_for(rows(), adjust_items * turns)},
                  .group_size = {items_per_row, adjust_items},
                  .arguments = {buffer(inputs), buffer(deltas), buffer(weights), buffer(changes),
                                int_argument(rows()), int_argument(turns)}});
  }

 private:
  [[nodiscard]] std::int64_t rows() const { return m_inputs + 1; }

  static void add_into_one_row(std::int64_t count, Queue& queue) {
    for (; count > 1; count = groups_for(count, block)) {
      queue.launch({.program = narrow_layer,
                    .kernel = "add_rows",
                    .groups = {groups_for(count, block)},
                    .group_size = {hidden_units, adding_items},
                    .arguments = {buffer(sums), buffer(next_sums),
                                  local_array<float>(hidden_units * adding_items),
                                  int_argument(count), int_argument(block)}});
      queue.swap(sums, next_sums);
    }
  }

  std::int64_t m_inputs = 0;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::Backprop);
