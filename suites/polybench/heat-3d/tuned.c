// Takes FUSED_STEPS steps on a tile of TILE_I x TILE_J rows while it is in the cache. With each
// step the tile slides back by a row on both axes, so it reads only what is already computed, and
// overwrites only what is no longer needed.
#include "common/element.h"
#include "common/loops.h"
#include "problem.h"

enum { is_blocked = BLOCKED && N - 2 >= VECTOR_WIDTH };

typedef struct {
  double (*to)[N][N];
  double (*from)[N][N];
} Step;

#define POINT(i, j, k) step.from[i][j][k]
#define POINTS(i, j, k) (*(const Vector*)&POINT(i, j, k))

static inline void advance_row(Step step, long i, long j) {
  VECTORIZED
  for (long k = 1; k < N - 1; ++k) {
    step.to[i][j][k] = DIFFUSED(POINT, i, j, k);
  }
}

#define FOR_ROWS_OF_BLOCK(p, q) \
  FULLY_UNROLLED for (long p = 0; p < planes; ++p) FULLY_UNROLLED for (long q = 0; q < rows; ++q)

// One vector of each row in a block. Stores come last, so that the rows share their loads.
INLINED void advance_vectors(Step step, long i, long j, long k, long planes, long rows) {
  Vector next[BLOCK_I][BLOCK_J];
  FOR_ROWS_OF_BLOCK(p, q) { next[p][q] = DIFFUSED(POINTS, i + p, j + q, k); }
  FOR_ROWS_OF_BLOCK(p, q) { *(Vector*)&step.to[i + p][j + q][k] = next[p][q]; }
}

// The first and the last vector overlap their neighbours. So no point is left over, and the rest
// are aligned if the rows are.
INLINED void advance_block(Step step, long i, long j, long planes, long rows) {
  const long last = N - 1 - VECTOR_WIDTH;
  advance_vectors(step, i, j, 1, planes, rows);
  UNROLLED
  for (long k = VECTOR_WIDTH; k < last; k += VECTOR_WIDTH) {
    advance_vectors(step, i, j, k, planes, rows);
  }
  advance_vectors(step, i, j, last, planes, rows);
}

static void advance_rows(Step step, Range is, Range js) {
  for (long i = is.first; i < is.end; ++i) {
    for (long j = js.first; j < js.end; ++j) {
      if (is_blocked) {
        advance_block(step, i, j, 1, 1);
      } else {
        advance_row(step, i, j);
      }
    }
  }
}

static void advance_tile(Step step, Range is, Range js) {
  for (long i = is.first; i < is.end; i += BLOCK_I) {
    for (long j = js.first; j < js.end; j += BLOCK_J) {
      if (is_blocked && i + BLOCK_I <= is.end && j + BLOCK_J <= js.end) {
        advance_block(step, i, j, BLOCK_I, BLOCK_J);
      } else {
        advance_rows(step, (Range){i, min(i + BLOCK_I, is.end)},
                     (Range){j, min(j + BLOCK_J, js.end)});
      }
    }
  }
}

// The interior rows of a tile after it has slid.
static Range slid(Range tile, long steps) {
  return (Range){max(1, tile.first + 1 - steps), min(N - 1, tile.end + 1 - steps)};
}

static void kernel(void) {
  enum { i, j };
  const long sizes[] = {TILE_I, TILE_J};
  const int outer = TEXT_OF(TILE_ORDER)[0] - 'i', inner = 1 - outer;
  Range steps, tile[2];
  FOR_TILES(steps, FUSED_STEPS, STEPS) {
    const long extent = N - 2 + length(steps) - 1;
    FOR_TILES(tile[outer], sizes[outer], extent) {
      FOR_TILES(tile[inner], sizes[inner], extent) {
        for (long t = steps.first; t < steps.end; ++t) {
          const Step step = {.to = grids[(t + 1) % 2], .from = grids[t % 2]};
          advance_tile(step, slid(tile[i], t - steps.first), slid(tile[j], t - steps.first));
        }
      }
    }
  }
}
