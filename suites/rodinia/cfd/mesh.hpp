// Unstructured meshes whose cells have four faces.
#pragma once

#include <array>
#include <cstdint>
#include <portune/workload.hpp>
#include <vector>

namespace portune::suites {

inline constexpr std::int64_t faces_per_cell = 4;
inline constexpr std::int64_t axes = 3;

/// What may lie beyond a face instead of a cell.
inline constexpr std::int32_t wall = -1;
inline constexpr std::int32_t far_field = -2;

struct Face {
  std::int32_t neighbour = far_field;
  /// Points into the cell, and is as long as the face is large.
  std::array<float, axes> normal{};
};

struct Cell {
  float volume = 0;
  std::array<Face, faces_per_cell> faces;
};

/// Reads the format of Rodinia's fvcorr.domn and missile.domn files.
[[nodiscard]] std::vector<Cell> read_mesh(const InputFile& file);

/// Bricks of uneven sizes, each cut into six tetrahedra, stacked on a wall in the open air.
class BrickMesh {
 public:
  explicit BrickMesh(std::int64_t cells);

  [[nodiscard]] Cell cell(std::int64_t index) const;

 private:
  std::int64_t m_cells;
  /// The bricks along each axis of a cube that holds all the cells.
  std::int64_t m_side = 1;
};

}  // namespace portune::suites
