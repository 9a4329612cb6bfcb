// The feed in OpenCL: two stages take turns, and the next step waits in registers meanwhile.

// Items move tiles four elements of a row at a time: so many side by side, so many rows at once,
// and in so many passes.
#define ACROSS(columns) ((columns) / 4)
#define DOWN(columns) (ITEMS / ACROSS(columns))
#define PASSES(rows, columns) (((rows) + DOWN(columns) - 1) / DOWN(columns))

typedef struct {
  // From this item's first vector.
  Window a;
  Window b;
  bool aligned;
  float4 next_a[PASSES(tile_m, tile_k)];
  float4 next_b[PASSES(tile_k, tile_n)];
} Feed;

INLINE int first_row_of_item(int columns) { return (unsigned)get_local_id(0) / ACROSS(columns); }
INLINE int column_of_item(int columns) { return (unsigned)get_local_id(0) % ACROSS(columns) * 4; }

INLINE bool is_idle(int rows, int columns) {
  return DOWN(columns) > rows && first_row_of_item(columns) >= rows;
}

INLINE void fetch(float4* vectors, Window window, bool aligned, int rows, int columns) {
  UNROLL for (int pass = 0; pass < PASSES(rows, columns); ++pass) {
    const int row = pass * DOWN(columns);
    const __global float* from = window.corner + (long)row * window.stride;
    const int lanes = row < window.rows && !is_idle(rows, columns) ? window.columns : 0;
    if (aligned) {
      vectors[pass] = lanes > 0 ? *(const __global float4*)from : ZERO4;
    } else {
      vectors[pass] = make_float4(lanes > 0 ? from[0] : 0, lanes > 1 ? from[1] : 0,
                                  lanes > 2 ? from[2] : 0, lanes > 3 ? from[3] : 0);
    }
  }
}

INLINE void deliver(__local float* tile, const float4* vectors, int rows, int columns, int row_step,
                    int column_step) {
  if (is_idle(rows, columns)) {
    return;
  }
  tile += first_row_of_item(columns) * row_step + column_of_item(columns) * column_step;
  UNROLL for (int pass = 0; pass < PASSES(rows, columns); ++pass) {
    __local float* to = tile + pass * DOWN(columns) * row_step;
    if (column_step == 1) {
      *(__local float4*)to = vectors[pass];
    } else {
      to[0] = vectors[pass].x;
      to[column_step] = vectors[pass].y;
      to[2 * column_step] = vectors[pass].z;
      to[3 * column_step] = vectors[pass].w;
    }
  }
}

INLINE void tend_feed(Feed* feed, int k) {
  if (k == 0) {
    fetch(feed->next_a, feed->a, feed->aligned, tile_m, tile_k);
    fetch(feed->next_b, feed->b, feed->aligned, tile_k, tile_n);
    feed->a = moved(feed->a, 0, tile_k);
    feed->b = moved(feed->b, tile_k, 0);
  }
}

INLINE int next_stage(Feed* feed, __local float* memory, int spent) {
  const int next = STAGE_FLOATS - spent;
  deliver(memory + next, feed->next_a, tile_m, tile_k, A_ROW_STEP, A_COLUMN_STEP);
  deliver(memory + next + B_OFFSET, feed->next_b, tile_k, tile_n, tile_n, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  return next;
}

INLINE Feed start_feed(Window a, Window b, bool aligned, __local float* memory) {
  Feed feed = {moved(a, first_row_of_item(tile_k), column_of_item(tile_k)),
               moved(b, first_row_of_item(tile_n), column_of_item(tile_n)), aligned};
  tend_feed(&feed, 0);
  next_stage(&feed, memory, STAGE_FLOATS);
  return feed;
}

INLINE void stop_feed(void) {}
