// Which part of a tile each item of the tiled kernel keeps in registers: item_m x item_n of C.
//
// The group's items form `slices` teams. Each team covers the whole tile of C for its own slice of
// every step, which gives even a small tile enough items with large register tiles.

#define ITEMS_M (tile_m / item_m)
#define ITEMS_N (tile_n / item_n)
#define DEPTH (tile_k / slices)

typedef struct {
  int slice;
  int y;
  int x;
} Seat;

// Items 0 and 1 read the same vector of B, and items 0 and 2 the same of A. NVIDIA's shared memory
// serves such pairs at twice the rate. A warp covers 4 x 8 seats where the tile allows.
INLINE Seat take_seat(void) {
  const unsigned lanes_n = ITEMS_N < 8 ? ITEMS_N : 8;
  const unsigned id = get_local_id(0) % (ITEMS_M * ITEMS_N);
  Seat seat;
  seat.slice = slices > 1 ? get_local_id(0) / (ITEMS_M * ITEMS_N) : 0;
  seat.y = id % 2 + id / (2 * lanes_n) % (ITEMS_M / 2) * 2;
  seat.x = id / 2 % lanes_n + id / (lanes_n * ITEMS_M) * lanes_n;
  return seat;
}

// An item's rows and columns interleave with its neighbours', which avoids bank conflicts.
INLINE int row_in_tile(int y, int i) {
  return transpose_a ? (y + i / 4 * ITEMS_M) * 4 + i % 4 : y + i * ITEMS_M;
}
INLINE int column_in_tile(int x, int j) { return (x + j / 4 * ITEMS_N) * 4 + j % 4; }
