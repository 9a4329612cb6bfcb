// Euler's equations for a gas, by finite volumes on an unstructured mesh and Runge-Kutta steps of
// three stages. Derived from Rodinia's benchmark of this name.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <portune/plugin.hpp>

#include "cfd.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/fill.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "suites/rodinia/cfd/mesh.hpp"

namespace portune::suites {
namespace {

/// Each holds one quantity for all cells, and then the next.
enum Buffers : BufferId { volumes, neighbours, normals, states, saved, outcome, step_factors };

constexpr std::int64_t unknowns = 5;
/// The density, the momentum along each axis, and the energy.
using State = std::array<float, unknowns>;
enum Unknown : std::size_t { density, momentum, energy = momentum + axes };

constexpr float gamma = 1.4F;
constexpr float smoothing = 0.2F;
/// Mach 1.2 along x, where the pressure and the speed of sound are 1.
constexpr State free_stream{gamma, gamma * 1.2F, 0, 0, 1 / (gamma - 1) + gamma * 1.2F * 1.2F / 2};
/// Of a whole step, for each stage.
constexpr std::array<float, 3> shares{1.0F / 4, 1.0F / 3, 1.0F / 2};

std::vector<Parameter> parameters() {
  return {
      {"group_size", {8, 16, 32, 64, 96, 128, 160, 192, 256, 384, 512}, 192},
      {"vectors_per_item", {1, 2, 3, 4}, 1},
      {"vector_width", {1, 2, 4, 8, 16}, 1},
      {"unrolled_faces", {1, 2, faces_per_cell}, faces_per_cell},
      // Whether a pass of their own finds them, or each stage does again.
      {"stored_step_factors", {false, true}, true},
      // Whether the pass that finds the inflows also applies them.
      {"fuse_advance", {false, true}, false},
  };
}

std::vector<std::string> conditions() {
  return {
      "cells % vector_width == 0",
      // Longer bodies are slow to compile.
      "vector_width * unrolled_faces <= 16",
  };
}

/// A state, and what follows from it.
struct Gas {
  State state;
  float pressure;
  /// Of the flow plus that of sound.
  float speed;
};

Gas gas_of(const State& state) {
  float squared = 0;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const float velocity = state[momentum + axis] / state[density];
    squared += velocity * velocity;
  }
  const float pressure = (gamma - 1) * (state[energy] - state[density] * squared / 2);
  return {state, pressure, std::sqrt(squared) + std::sqrt(gamma * pressure / state[density])};
}

/// The Euler flux along a face's normal.
State flux_of(const Gas& gas, const Face& face) {
  State flux{};
  for (std::size_t axis = 0; axis < axes; ++axis) {
    flux[density] += gas.state[momentum + axis] * face.normal[axis];
  }
  const float along = flux[density] / gas.state[density];
  for (std::size_t axis = 0; axis < axes; ++axis) {
    flux[momentum + axis] = gas.state[momentum + axis] * along + gas.pressure * face.normal[axis];
  }
  flux[energy] = (gas.state[energy] + gas.pressure) * along;
  return flux;
}

State inflow_of(const Gas& own, const Face& face, Elements<const Gas> gases) {
  const auto [x, y, z] = face.normal;
  if (face.neighbour == wall) {
    return {0, own.pressure * x, own.pressure * y, own.pressure * z, 0};
  }
  const bool is_inner = face.neighbour != far_field;
  const Gas other = is_inner ? gases[face.neighbour] : gas_of(free_stream);
  const float viscosity =
      is_inner ? smoothing * std::sqrt(x * x + y * y + z * z) * (own.speed + other.speed) / 2 : 0;
  const State own_flux = flux_of(own, face);
  const State other_flux = flux_of(other, face);
  State inflow{};
  for (std::size_t k = 0; k < unknowns; ++k) {
    inflow[k] = (own_flux[k] + other_flux[k]) / 2 + viscosity * (other.state[k] - own.state[k]);
  }
  return inflow;
}

class Cfd final : public Workload {
 public:
  explicit Cfd(Setup& setup) {
    if (const std::optional<InputFile> file = setup.inputs({"mesh"}).front()) {
      m_given = read_mesh(*file);
      setup.fix_size({"cells", std::ssize(m_given)});
    }
    read_sizes(setup, {{.name = "cells",
                        .target = m_cells,
                        .presets = {208, 24'000, 4'000'000},
                        .most = most_elements / (faces_per_cell * axes)},
                       {"steps", m_steps, {2, 2, 2}}});
  }

  [[nodiscard]] Declaration declare() const override {
    const auto updates = static_cast<double>(m_cells * m_steps);
    // The unknowns reach 4, where a float's last place is 2.4e-7. A step moves them by 0.01.
    const Tolerance tolerance{1.5e-6 * std::sqrt(m_steps)};
    // A stage reads the cell and its state, and writes one. The later two read the saved state too.
    constexpr double bytes = shares.size() * (sizeof(Cell) + 3 * sizeof(State)) - sizeof(State);
    constexpr double operations = shares.size() * (30 + 66 * faces_per_cell);
    return {
        .name = "rodinia/cfd",
        .parameters = parameters(),
        .conditions = conditions(),
        .buffers = {input_buffer("volumes", ElementType::float32, m_cells),
                    input_buffer("neighbours", ElementType::int32, faces_per_cell * m_cells),
                    input_buffer("normals", ElementType::float32, faces_per_cell * axes * m_cells),
                    updated_buffer("states", ElementType::float32, unknowns * m_cells, tolerance),
                    scratch_buffer("saved", ElementType::float32, unknowns * m_cells),
                    scratch_buffer("outcome", ElementType::float32, unknowns * m_cells),
                    scratch_buffer("step_factors", ElementType::float32, m_cells)},
        .work = Work{updates, "cell updates", bytes * updates, operations * updates}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    const BrickMesh bricks(m_cells);
    for (std::int64_t index = 0; index < m_cells; ++index) {
      Cell cell = m_given.empty() ? bricks.cell(index) : Elements<const Cell>(m_given)[index];
      for_each_field(cell, index, buffers, [](auto field, auto& stored) { stored = field; });
    }
    // In a uniform stream, any cell could pass for a neighbour.
    const double noise = m_given.empty() ? 0.1 : 0;
    const auto cells = static_cast<std::size_t>(m_cells);
    for (std::size_t k = 0; k < unknowns; ++k) {
      fill_reals(buffers[states].as<float>().subspan(k * cells, cells), states + k,
                 free_stream[k] - noise, free_stream[k] + noise);
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const Elements<float> current(buffers[states]);
    for (std::int64_t step = 0; step < m_steps; ++step) {
      std::vector<Gas> gases = gases_in(current);
      const std::vector<Gas> start = gases;
      for (const float share : shares) {
        reference_stage(Elements<const Gas>(start), Elements<const Gas>(gases), share, buffers);
        gases = gases_in(current);
      }
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = with_helpers(cfd_cl)}};
  }

  [[nodiscard]] Plan plan(const Configuration& /*configuration*/) const override {
    return {.steps = m_steps};
  }

  void run(const Configuration& configuration, Position /*position*/, Queue& queue) const override {
    const std::int64_t group = configuration.integer("group_size");
    const std::int64_t tile =
        group * configuration.integer("vectors_per_item") * configuration.integer("vector_width");
    const auto pass = [&](const char* kernel, std::initializer_list<Argument> more) {
      std::vector<Argument> arguments{buffer(saved), buffer(volumes), buffer(step_factors),
                                      int_argument(m_cells)};
      arguments.insert(arguments.end(), more);
      queue.launch({.kernel = kernel,
                    .groups = {groups_for(m_cells, tile)},
                    .group_size = {group},
                    .arguments = std::move(arguments)});
    };

    queue.swap(states, saved);
    if (configuration.flag("stored_step_factors")) {
      pass("find_step_factors", {});
    }
    BufferId latest = saved;
    for (const float share : shares) {
      pass("find_inflows", {scalar(share), buffer(latest), buffer(outcome), buffer(neighbours),
                            buffer(normals), scalar(free_stream)});
      if (configuration.flag("fuse_advance")) {
        queue.swap(states, outcome);
      } else {
        pass("advance", {scalar(share), buffer(outcome), buffer(states)});
      }
      latest = states;
    }
  }

 private:
  /// Calls `visit(field, stored)` for each number in `cell` and its place in the buffers.
  template <class Visit>
  void for_each_field(Cell& cell, std::int64_t index, std::span<const HostBuffer> buffers,
                      Visit visit) const {
    visit(cell.volume, Elements<float>(buffers[volumes])[index]);
    std::int64_t faces = 0;
    std::int64_t components = 0;
    for (Face& face : cell.faces) {
      visit(face.neighbour, Elements<std::int32_t>(buffers[neighbours])[faces++ * m_cells + index]);
      for (float& component : face.normal) {
        visit(component, Elements<float>(buffers[normals])[components++ * m_cells + index]);
      }
    }
  }

  [[nodiscard]] std::vector<Gas> gases_in(Elements<float> all) const {
    std::vector<Gas> gases;
    gases.reserve(static_cast<std::size_t>(m_cells));
    for (std::int64_t index = 0; index < m_cells; ++index) {
      State state{};
      std::ranges::generate(state, [&, k = 0]() mutable { return all[k++ * m_cells + index]; });
      gases.push_back(gas_of(state));
    }
    return gases;
  }

  void reference_stage(Elements<const Gas> start, Elements<const Gas> gases, float share,
                       std::span<const HostBuffer> buffers) const {
    const Elements<float> advanced(buffers[states]);
    for (std::int64_t index = 0; index < m_cells; ++index) {
      Cell cell;
      for_each_field(cell, index, buffers, [](auto& field, auto stored) { field = stored; });
      State total{};
      for (const Face& face : cell.faces) {
        std::ranges::transform(total, inflow_of(gases[index], face, gases), total.begin(),
                               std::plus());
      }
      const float factor = share / 2 / (std::sqrt(cell.volume) * start[index].speed);
      for (std::size_t k = 0; k < unknowns; ++k) {
        advanced[static_cast<std::int64_t>(k) * m_cells + index] =
            start[index].state[k] + factor * total[k];
      }
    }
  }

  std::int64_t m_cells = 0;
  std::int64_t m_steps = 0;
  /// The input file's, if there is one.
  std::vector<Cell> m_given;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::Cfd);
