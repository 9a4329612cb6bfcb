// Admits PANEL vertices at a time as stops on the way. Only the paths among those need the plain
// nest's order. The rest are min-plus products.
#define MIN_PLUS

#include "common/product.h"
#include "problem.h"

static void find_paths_among(Range ks) {
  for (long k = ks.first; k < ks.end; ++k) {
    for (long i = ks.first; i < ks.end; ++i) {
      const int to_k = distance[i][k];
      VECTORIZED
      for (long j = ks.first; j < ks.end; ++j) {
        distance[i][j] = PLUS(distance[i][j], to_k + distance[k][j]);
      }
    }
  }
}

// Shortens the paths from `is` by one stop among `ks`. The product overwrites its own operands,
// which is harmless: either value is the length of a real path, and the later is no longer.
static void try_stops(Range is, Range ks) {
  add_product((Product){.c = distance[is.first],
                        .c_width = N,
                        .a = rows_of(&distance[is.first][ks.first], N),
                        .b = columns_of(distance[ks.first], N),
                        .scale = 0,  // Multiplying is adding.
                        .rows = length(is),
                        .columns = N,
                        .depth = length(ks)});
}

static void kernel(void) {
  Range ks;
  FOR_TILES(ks, PANEL, N) {
    find_paths_among(ks);
    // A path from one of these is cut at its last stop among them, and any other at its first.
    try_stops(ks, ks);
    try_stops((Range){0, ks.first}, ks);
    if (ks.end < N) {
      try_stops((Range){ks.end, N}, ks);
    }
  }
}
