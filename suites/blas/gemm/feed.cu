// The feed in CUDA: asynchronous copies, which run STAGES - 1 steps ahead. They are free of
// branches and spread over a step, so that they hide among the arithmetic.

// Writes zeros, and reads nothing, unless `inside`.
template <class Piece>
INLINE void start_copy(unsigned to, const float* from, bool inside) {
#if __CUDA_ARCH__ >= 800
  const int bytes = inside ? sizeof(Piece) : 0;
  if constexpr (sizeof(Piece) == 16) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(to), "l"(from),
                 "r"(bytes));
  } else {
    asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], 4, %2;" ::"r"(to), "l"(from),
                 "r"(bytes));
  }
#else
  *(Piece*)__cvta_shared_to_generic(to) = inside ? *(const Piece*)from : Piece{};
#endif
}

// Left to itself the compiler keeps a pointer for every row, and runs out of registers.
INLINE const float* rows_below(Window window, int rows) {
  const float* start = window.corner;
  if (rows > 0) {
    asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(start) : "r"(window.stride), "r"(4 * rows));
  }
  return start;
}

INLINE void end_copies_of_step() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

INLINE void await_next_step() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
#endif
  __syncthreads();
}

// A thread's share of copying one matrix, in vectors if it can. Otherwise it takes every so many
// elements of a row, so that neighbouring threads still read neighbouring elements.
template <int rows, int columns, int row_step, int column_step>
struct Copier {
  static constexpr bool transposes = column_step != 1;
  // A transposing warp reads four sectors of 32 bytes, and writes to every bank once.
  static constexpr int across = transposes ? 8 : columns / 4;
  static constexpr int down = ITEMS / across;
  static constexpr int passes = (rows + down - 1) / down;

  INLINE Copier(Window whole, const float* tile, bool aligned)
      : takes_vectors(aligned && !transposes) {
    const int row = threadIdx.x / across;
    const int column = threadIdx.x % across * (takes_vectors ? 4 : 1);
    window = moved(whole, row, column);
    to = __cvta_generic_to_shared(tile + row * row_step + column * column_step);
    is_idle = down > rows && row >= rows;
  }

  INLINE void copy(int pass, int stage) const {
    if (is_idle) {
      return;
    }
    const int row = pass * down;
    const float* from = rows_below(window, row);
    const unsigned line = to + (stage + row * row_step) * sizeof(float);
    if (takes_vectors) {
      start_copy<float4>(line, from, row < window.rows && 0 < window.columns);
      return;
    }
    UNROLL for (int column = 0; column < columns; column += across) {
      start_copy<float>(line + column * column_step * sizeof(float), from + column,
                        row < window.rows && column < window.columns);
    }
  }

  Window window;
  unsigned to;
  bool takes_vectors;
  bool is_idle;
};

struct Feed {
  Copier<tile_m, tile_k, A_ROW_STEP, A_COLUMN_STEP> a;
  Copier<tile_k, tile_n, tile_n, 1> b;
  bool aligned;
  // The stage that was read last.
  int vacant;
};

// Each burst costs a few idle instructions, but a long one fills the queue of loads and stalls.
INLINE int bursts_of(const Feed* feed) { return feed->aligned && !transpose_a ? 1 : 7; }

static_assert(tile_k / slices > 7, "a step's bursts must all come before its barrier");

INLINE void tend_feed(Feed* feed, int k) {
  const int bursts = bursts_of(feed);
  constexpr int passes_a = decltype(feed->a)::passes;
  constexpr int passes = passes_a + decltype(feed->b)::passes;
  UNROLL for (int pass = 0; pass < passes; ++pass) {
    if (pass * bursts / passes != k) {
      continue;
    }
    if (pass < passes_a) {
      feed->a.copy(pass, feed->vacant);
    } else {
      feed->b.copy(pass - passes_a, feed->vacant);
    }
  }
  if (k == bursts - 1) {
    end_copies_of_step();
    feed->a.window = moved(feed->a.window, 0, tile_k);
    feed->b.window = moved(feed->b.window, tile_k, 0);
  }
}

INLINE Feed start_feed(Window a, Window b, bool aligned, float* memory) {
  Feed feed = {{a, memory, aligned}, {b, memory + B_OFFSET, aligned}, aligned, 0};
#pragma unroll 1
  for (int stage = 1; stage < STAGES; ++stage, feed.vacant += STAGE_FLOATS) {
    UNROLL for (int k = 0; k < bursts_of(&feed); ++k) { tend_feed(&feed, k); }
  }
  feed.vacant = (STAGES - 1) * STAGE_FLOATS;
  await_next_step();
  return feed;
}

INLINE int next_stage(Feed* feed, float* /*memory*/, int spent) {
  await_next_step();
  feed->vacant = spent;
  return spent == (STAGES - 1) * STAGE_FLOATS ? 0 : spent + STAGE_FLOATS;
}

// Zeros for the steps past the last may still be on their way.
INLINE void stop_feed() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}
