// Advances the temperatures of rows [begin_row, end_row) by `steps`, which is at most fused_steps.
// The dimensions are columns, layers and rows, as in memory. Each work-item walks up through
// `walked` layers, and keeps those that it still needs in registers.

// A macro, so that it serves vectors too.
#define ADVANCED(centre, watts, north, south, west, east, below, above)           \
  ((centre) + (weights.power * (watts) +                                          \
               weights.neighbour * (((north) - (centre)) + ((south) - (centre)) + \
                                    ((west) - (centre)) + ((east) - (centre))) +  \
               weights.ambient * (((below) - (centre)) + ((above) - (centre)) +   \
                                  (weights.ambient_temperature - (centre)))))

// The nearest cell of the chip stands in for one outside it.
#define AT(row, layer, column) \
  ((clamp(row, 0, rows - 1) * layers + clamp(layer, 0, layers - 1)) * columns + (column))

#if fused_steps == 1

#define FOR_EACH_ROW _Pragma("unroll") for (int j = 0; j < cells_y; ++j)

// An item's strip is one vector wide and cells_y rows high.
__kernel __attribute__((reqd_work_group_size(group_x, 1, group_y))) void hotspot3d(
    __global const float* restrict power, __global const float* restrict before,
    __global float* restrict after, Weights weights, int rows, int columns, int layers,
    int begin_row, int end_row, int walked, int steps) {
  const int left = (int)get_global_id(0) * vector_width;
  const int top = begin_row + (int)get_global_id(2) * cells_y;
  if (left >= columns || top >= end_row) {
    return;
  }
  const int west = left > 0 ? -1 : 0;
  const int east = left + vector_width < columns ? vector_width : vector_width - 1;
  const int first_layer = (int)get_group_id(1) * walked;
  const int end_layer = min(first_layer + walked, layers);

  // Both have the rows to the north and the south at their ends.
  int starts[cells_y + 2];
  floatn strip[cells_y + 2];
#pragma unroll
  for (int j = 0; j < cells_y + 2; ++j) {
    starts[j] = AT(top + j - 1, 0, left);
  }
  floatn below[cells_y];
  FOR_EACH_ROW {
    below[j] = LOAD(float, before + AT(top + j, first_layer - 1, left));
    strip[j + 1] = LOAD(float, before + AT(top + j, first_layer, left));
  }
#pragma unroll unrolled_layers
  for (int layer = first_layer; layer < end_layer; ++layer) {
    const int offset = layer * columns;
    const int up = layer < layers - 1 ? columns : 0;
    strip[0] = LOAD(float, before + starts[0] + offset);
    strip[cells_y + 1] = LOAD(float, before + starts[cells_y + 1] + offset);
    floatn above[cells_y];
    floatn advanced[cells_y];
    // All loads come before the first store, so that they are in flight together.
    FOR_EACH_ROW {
      const int at = starts[j + 1] + offset;
      const floatn centre = strip[j + 1];
      above[j] = LOAD(float, before + at + up);
      advanced[j] = ADVANCED(centre, LOAD(float, power + at), strip[j], strip[j + 2],
                             PREPEND(float, before[at + west], centre),
                             APPEND(float, centre, before[at + east]), below[j], above[j]);
    }
    FOR_EACH_ROW {
      if (top + j < end_row) {
        STORE(float, after + starts[j + 1] + offset, advanced[j]);
      }
      below[j] = strip[j + 1];
      strip[j + 1] = above[j];
    }
  }
}

#else

#define TILE_X (group_x * cells_x)
#define TILE_Y (group_y * cells_y)

// The items take turns along each axis.
#define FOR_EACH_CELL                                                                    \
  _Pragma("unroll") for (int j = 0, y = get_local_id(2); j < cells_y; ++j, y += group_y) \
      _Pragma("unroll") for (int i = 0, x = get_local_id(0); i < cells_x; ++i, x += group_x)
#define FOR_EACH_STEP _Pragma("unroll") for (int step = 0; step < fused_steps; ++step)

// What one step knows of a cell.
typedef struct {
  float below;
  float centre;
  float watts;
} Stage;

// The steps form a pipeline, in which each works one layer below the one before it. Each spoils one
// more ring of cells at the rim of a tile, so tiles overlap by fused_steps.
__kernel __attribute__((reqd_work_group_size(group_x, 1, group_y))) void hotspot3d(
    __global const float* restrict power, __global const float* restrict before,
    __global float* restrict after, Weights weights, int rows, int columns, int layers,
    int begin_row, int end_row, int walked, int steps) {
  __local float tiles[fused_steps][TILE_Y][TILE_X];
  Stage stages[cells_y][cells_x][fused_steps];
  FOR_EACH_CELL FOR_EACH_STEP { stages[j][i][step] = (Stage){0, 0, 0}; }

  const int left = (int)get_group_id(0) * (TILE_X - 2 * fused_steps) - fused_steps;
  const int top = begin_row + (int)get_group_id(2) * (TILE_Y - 2 * fused_steps) - fused_steps;
  // The part of the tile that lies on the chip, and the ends of the part that is written.
  const int first_x = max(-left, 0);
  const int first_y = max(-top, 0);
  const int last_x = min(columns - left, TILE_X) - 1;
  const int last_y = min(rows - top, TILE_Y) - 1;
  const int end_x = min(columns - left, TILE_X - fused_steps);
  const int end_y = min(end_row - top, TILE_Y - fused_steps);

  for (int entering = 0; entering < layers + fused_steps; ++entering) {
    FOR_EACH_CELL FOR_EACH_STEP { tiles[step][y][x] = stages[j][i][step].centre; }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_CELL {
      const int at = AT(top + y, entering, clamp(left + x, 0, columns - 1));
      // What each step hands to the next.
      float degrees = before[at];
      float watts = power[at];
      FOR_EACH_STEP {
        const Stage stage = stages[j][i][step];
        const int layer = entering - step - 1;
        const float above = layer < layers - 1 ? degrees : stage.centre;
        stages[j][i][step] = (Stage){layer >= 0 ? stage.centre : degrees, degrees, watts};
        degrees = stage.centre;
        watts = stage.watts;
        if (step < steps && layer >= 0 && layer < layers) {
          __local const float(*tile)[TILE_X] = tiles[step];
          degrees = ADVANCED(degrees, watts, tile[max(y - 1, first_y)][x],
                             tile[min(y + 1, last_y)][x], tile[y][max(x - 1, first_x)],
                             tile[y][min(x + 1, last_x)], stage.below, above);
        }
      }
      if (entering >= fused_steps && x >= fused_steps && x < end_x && y >= fused_steps &&
          y < end_y) {
        after[AT(top + y, entering - fused_steps, left + x)] = degrees;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

#endif
