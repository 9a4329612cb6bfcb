// Advances the temperatures of rows [begin_row, end_row) by `steps`, which is at most fused_steps.
// A work-group covers one tile.

#define TILE_X (group_x * cells_x)
#define TILE_Y (group_y * cells_y)

// A macro, so that it serves vectors too.
#define ADVANCED(centre, watts, north, south, west, east)                         \
  ((centre) + (weights.power * (watts) +                                          \
               weights.neighbour * (((north) - (centre)) + ((south) - (centre)) + \
                                    ((west) - (centre)) + ((east) - (centre))) +  \
               weights.ambient * (weights.ambient_temperature - (centre))))

#if local_tiles == 0

// A strip is one vector wide and cells_y rows high. Its own rows are each other's neighbours.
void advance_strip(__global const float* restrict power, __global const float* restrict before,
                   __global float* restrict after, Weights weights, int rows, int columns, int top,
                   int left) {
  const int west = left > 0 ? -1 : 0;
  const int east = left + vector_width < columns ? vector_width : vector_width - 1;
  floatn strip[cells_y + 2];
#pragma unroll
  for (int j = 0; j < cells_y + 2; ++j) {
    strip[j] = LOAD(float, before + clamp(top + j - 1, 0, rows - 1) * columns + left);
  }
#pragma unroll
  for (int j = 0; j < cells_y; ++j) {
    const int at = (top + j) * columns + left;
    const floatn centre = strip[j + 1];
    STORE(float, after + at,
          ADVANCED(centre, LOAD(float, power + at), strip[j], strip[j + 2],
                   PREPEND(float, before[at + west], centre),
                   APPEND(float, centre, before[at + east])));
  }
}

void advance_cell(__global const float* restrict power, __global const float* restrict before,
                  __global float* restrict after, Weights weights, int rows, int columns, int row,
                  int column) {
  const int at = row * columns + column;
  after[at] = ADVANCED(before[at], power[at], before[row > 0 ? at - columns : at],
                       before[row < rows - 1 ? at + columns : at], before[column > 0 ? at - 1 : at],
                       before[column < columns - 1 ? at + 1 : at]);
}

__kernel __attribute__((reqd_work_group_size(group_x, group_y, 1))) void hotspot(
    __global const float* restrict power, __global const float* restrict before,
    __global float* restrict after, Weights weights, int rows, int columns, int begin_row,
    int end_row, int steps) {
  const int top = begin_row + (int)get_global_id(1) * cells_y;
  for (int i = 0; i < cells_x; ++i) {
    const int left = (int)(get_group_id(0) * TILE_X + i * group_x + get_local_id(0)) * vector_width;
    if (columns % vector_width == 0 && left < columns && top + cells_y <= end_row) {
      advance_strip(power, before, after, weights, rows, columns, top, left);
    } else {
      for (int row = top; row < min(top + cells_y, end_row); ++row) {
        for (int column = left; column < min(left + vector_width, columns); ++column) {
          advance_cell(power, before, after, weights, rows, columns, row, column);
        }
      }
    }
  }
}

#else

// The items take turns along each axis.
#define FOR_EACH_CELL                                                                    \
  _Pragma("unroll") for (int j = 0, y = get_local_id(1); j < cells_y; ++j, y += group_y) \
      _Pragma("unroll") for (int i = 0, x = get_local_id(0); i < cells_x; ++i, x += group_x)

// Each step spoils one more ring of cells at the rim of a tile, so tiles overlap by fused_steps.
__kernel __attribute__((reqd_work_group_size(group_x, group_y, 1))) void hotspot(
    __global const float* restrict power, __global const float* restrict before,
    __global float* restrict after, Weights weights, int rows, int columns, int begin_row,
    int end_row, int steps) {
  __local float tiles[local_tiles][TILE_Y][TILE_X];
  float temperature[cells_y][cells_x];
#if local_power
  __local float power_tile[TILE_Y][TILE_X];
#define POWER power_tile[y][x]
#else
  float own_power[cells_y][cells_x];
#define POWER own_power[j][i]
#endif

  const int left = (int)get_group_id(0) * (TILE_X - 2 * fused_steps) - fused_steps;
  const int top = begin_row + (int)get_group_id(1) * (TILE_Y - 2 * fused_steps) - fused_steps;
  FOR_EACH_CELL {
    const int at = clamp(top + y, 0, rows - 1) * columns + clamp(left + x, 0, columns - 1);
    temperature[j][i] = before[at];
    POWER = power[at];
  }

  // The part of the tile that lies on the chip. A cell stands in for a neighbour outside it.
  const int first_x = max(-left, 0);
  const int first_y = max(-top, 0);
  const int last_x = min(columns - left, TILE_X) - 1;
  const int last_y = min(rows - top, TILE_Y) - 1;

#if unroll_steps
#pragma unroll
#else
#pragma unroll 1
#endif
  for (int step = 0; step < fused_steps; ++step) {
    __local float(*tile)[TILE_X] = tiles[step % local_tiles];
    FOR_EACH_CELL { tile[y][x] = temperature[j][i]; }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (step < steps) {
      FOR_EACH_CELL {
        temperature[j][i] = ADVANCED(temperature[j][i], POWER, tile[max(y - 1, first_y)][x],
                                     tile[min(y + 1, last_y)][x], tile[y][max(x - 1, first_x)],
                                     tile[y][min(x + 1, last_x)]);
      }
    }
#if local_tiles == 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
  }

  const int end_x = min(columns - left, TILE_X - fused_steps);
  const int end_y = min(end_row - top, TILE_Y - fused_steps);
  FOR_EACH_CELL {
    if (x >= fused_steps && x < end_x && y >= fused_steps && y < end_y) {
      after[(top + y) * columns + left + x] = temperature[j][i];
    }
  }
}

#endif
