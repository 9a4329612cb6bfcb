// Fills the tiles of one anti-diagonal of the table of best totals, a work-group for each. Within a
// tile an item has cells_y rows, and runs one block of cells_x columns behind the item above it.

#define TILE_Y (group_size * cells_y)

typedef struct {
  int rows;
  int columns;
  int penalty;
  int symbols;
} Table;

// The row and the column before the first are nothing but gaps.
int total_at(__global const int* totals, Table table, int row, int column) {
  return row < 0 || column < 0 ? -(row + column + 2) * table.penalty
                               : totals[row * table.columns + column];
}

#if stored_scores
#define GLOBAL_SCORE(y, x) scores[(top + (y)) * table.columns + left + (x)]
#else
#define GLOBAL_SCORE(y, x) substitutions[down[top + (y)] * table.symbols + across[left + (x)]]
#endif
#define GLOBAL_CELL(y, x) totals[(top + (y)) * table.columns + left + (x)]

#if local_tile
// A cell holds its score until its total replaces that.
#define CELL(y, x) tile[(y) + 1][(x) + 1]
#define SCORE CELL
#define TOTAL CELL
#define FENCE CLK_LOCAL_MEM_FENCE
#else
#define CELL GLOBAL_CELL
#define SCORE GLOBAL_SCORE
#define TOTAL(y, x) total_at(totals, table, top + (y), left + (x))
#define FENCE CLK_GLOBAL_MEM_FENCE
#endif

// Neighbouring items take neighbouring cells.
#define FOR_EACH_CELL \
  _Pragma("unroll 8") for (int k = 0, cell = item; k < cells_y * tile_x; ++k, cell += group_size)

// `totals` is not `restrict`, which would let a compiler move its accesses across a barrier.
__kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void fill_tiles(
    __global const uchar* restrict down, __global const uchar* restrict across,
    __global const int* restrict substitutions, __global const int* restrict scores,
    __global int* totals, Table table, int diagonal, int first_tile_row) {
  const int item = get_local_id(0);
  const int tile_row = first_tile_row + (int)get_group_id(0);
  const int top = tile_row * TILE_Y;
  const int left = (diagonal - tile_row) * tile_x;
  const int height = min(table.rows - top, TILE_Y);
  const int width = min(table.columns - left, tile_x);

#if local_tile
  __local int tile[TILE_Y + 1][tile_x + 1 + padding];
  for (int x = item - 1; x < width; x += group_size) {
    CELL(-1, x) = total_at(totals, table, top - 1, left + x);
  }
  for (int y = item; y < height; y += group_size) {
    CELL(y, -1) = total_at(totals, table, top + y, left - 1);
  }
  FOR_EACH_CELL {
    const int y = cell / tile_x;
    const int x = cell % tile_x;
    CELL(y, x) = GLOBAL_SCORE(min(y, height - 1), min(x, width - 1));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif

  // The totals in the column before the next, from the row above the item's own.
  const int first_y = item * cells_y;
  int previous[cells_y + 1];
#pragma unroll
  for (int j = 0; j <= cells_y; ++j) {
    previous[j] = TOTAL(min(first_y + j, height) - 1, -1);
  }

  for (int wave = 0; wave < tile_x / cells_x + group_size - 1; ++wave) {
    const int first_x = (wave - item) * cells_x;
#pragma unroll
    for (int i = 0; i < cells_x; ++i) {
      const int x = first_x + i;
      if (x >= 0 && x < width && first_y < height) {
        int north = TOTAL(first_y - 1, x);
#pragma unroll
        for (int j = 0; j < cells_y; ++j) {
          const int north_west = previous[j];
          previous[j] = north;
          if (first_y + j < height) {
            north = max(north_west + SCORE(first_y + j, x),
                        max(north, previous[j + 1]) - table.penalty);
            CELL(first_y + j, x) = north;
          }
        }
        previous[cells_y] = north;
      }
    }
    barrier(FENCE);
  }

#if local_tile
  FOR_EACH_CELL {
    const int y = cell / tile_x;
    const int x = cell % tile_x;
    if (y < height && x < width) {
      GLOBAL_CELL(y, x) = CELL(y, x);
    }
  }
#endif
}
