#include "suites/rodinia/cfd/mesh.hpp"

#include <cstddef>
#include <portune/random.hpp>

#include "suites/common/sizes.hpp"
#include "suites/rodinia/common/number_reader.hpp"

namespace portune::suites {
namespace {

/// A tetrahedron is the part of a brick where the coordinates descend in this order of the axes.
using Order = std::array<std::size_t, axes>;
constexpr std::array<Order, 6> orders{
    {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};
constexpr std::int64_t cells_per_brick = orders.size();

constexpr std::int64_t position_of(const Order& order) {
  return 2 * static_cast<std::int64_t>(order[0]) + (order[1] > order[2] ? 1 : 0);
}

}  // namespace

std::vector<Cell> read_mesh(const InputFile& file) {
  NumberReader reader(file);
  const std::int64_t count = reader.integer("the number of cells", 1, most_elements);
  std::vector<Cell> cells;
  while (std::ssize(cells) < count) {
    Cell& cell = cells.emplace_back();
    cell.volume = reader.real("a cell's volume");
    if (cell.volume <= 0) {
      reader.fail("a cell's volume must be positive");
    }
    for (Face& face : cell.faces) {
      // The file counts cells from 1, and its normals point outwards.
      const std::int64_t number = reader.integer("a neighbour", -most_elements, count);
      face.neighbour = number < 0 ? far_field : static_cast<std::int32_t>(number - 1);
      for (float& component : face.normal) {
        component = -reader.real("a component of a normal");
      }
    }
  }
  reader.expect_end();
  return cells;
}

BrickMesh::BrickMesh(std::int64_t cells) : m_cells(cells) {
  while (cells_per_brick * m_side * m_side * m_side < cells) {
    ++m_side;
  }
}

Cell BrickMesh::cell(std::int64_t index) const {
  const std::int64_t brick = index / cells_per_brick;
  const std::array<std::int64_t, axes> strides{1, m_side, m_side * m_side};
  std::array<std::int64_t, axes> place{};
  std::array<double, axes> widths{};
  for (std::size_t axis = 0; axis < axes; ++axis) {
    place[axis] = brick / strides[axis] % m_side;
    // Small enough for the scheme to be stable, as its step goes with the root of the volume.
    widths[axis] = 0.05 * (1 + random_unit(axis, static_cast<std::uint64_t>(place[axis])));
  }
  const double volume = widths[0] * widths[1] * widths[2];

  const auto neighbour = [&](const Order& order, std::size_t axis, std::int64_t shift) {
    if (axis == axes - 1 && place[axis] + shift < 0) {
      return wall;
    }
    const std::int64_t other =
        (brick + shift * strides[axis]) * cells_per_brick + position_of(order);
    const bool exists = 0 <= place[axis] + shift && place[axis] + shift < m_side && other < m_cells;
    return exists ? static_cast<std::int32_t>(other) : far_field;
  };
  const auto [a, b, c] = orders[static_cast<std::size_t>(index % cells_per_brick)];
  // The faces lie where a = 1, a = b, b = c and c = 0, in the brick's own coordinates.
  Cell cell{static_cast<float>(volume / cells_per_brick),
            {{{neighbour({b, c, a}, a, 1)},
              {neighbour({b, a, c}, a, 0)},
              {neighbour({a, c, b}, a, 0)},
              {neighbour({c, a, b}, c, -1)}}}};
  std::size_t face = 0;
  for (const std::size_t axis : {a, b, c}) {
    const auto half_section = static_cast<float>(volume / widths[axis] / 2);
    cell.faces[face].normal[axis] = -half_section;
    cell.faces[++face].normal[axis] = half_section;
  }
  return cell;
}

}  // namespace portune::suites
