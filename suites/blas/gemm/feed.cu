// The feed in CUDA: asynchronous copies, which run `stages - 1` steps ahead. They are free of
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

INLINE void end_copies_of_step() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

INLINE void await_next_step() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(stages - 2) : "memory");
#endif
  __syncthreads();
}

// A thread's share of copying one matrix. It takes four elements of a row as one vector if it can,
// or else one from each quarter of the row, so that neighbouring threads read neighbouring
// elements.
template <int rows, int columns, int row_step, int column_step>
struct Copier {
  static constexpr int passes = PASSES(rows, columns);

  INLINE static bool takes_vectors(bool aligned) { return aligned && column_step == 1; }

  INLINE Copier(Window whole, const float* tile, bool aligned) {
    const int row = threadIdx.x / ACROSS(columns);
    const int column = threadIdx.x % ACROSS(columns) * (takes_vectors(aligned) ? 4 : 1);
    window = moved(whole, row, column);
    to = __cvta_generic_to_shared(tile + row * row_step + column * column_step);
    is_idle = DOWN(columns) > rows && row >= rows;
  }

  INLINE void copy(int pass, int stage, bool aligned) const {
    if (is_idle) {
      return;
    }
    const int row = pass * DOWN(columns);
    const float* from = window.corner + (long long)row * window.stride;
    const unsigned line = to + (stage + row * row_step) * sizeof(float);
    if (takes_vectors(aligned)) {
      start_copy<float4>(line, from, row < window.rows && 0 < window.columns);
      return;
    }
    UNROLL for (int column = 0; column < columns; column += ACROSS(columns)) {
      start_copy<float>(line + column * column_step * sizeof(float), from + column,
                        row < window.rows && column < window.columns);
    }
  }

  Window window;
  unsigned to;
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
INLINE int bursts_of(const Feed* feed) { return feed->aligned && !transpose_a ? 1 : 4; }

static_assert(tile_k / slices > 4, "a step's bursts must all come before its barrier");

INLINE void tend_feed(Feed* feed, int k) {
  const int bursts = bursts_of(feed);
  constexpr int passes_a = decltype(feed->a)::passes;
  constexpr int passes = passes_a + decltype(feed->b)::passes;
  UNROLL for (int pass = 0; pass < passes; ++pass) {
    if (pass * bursts / passes != k) {
      continue;
    }
    if (pass < passes_a) {
      feed->a.copy(pass, feed->vacant, feed->aligned);
    } else {
      feed->b.copy(pass - passes_a, feed->vacant, feed->aligned);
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
  for (int stage = 1; stage < stages; ++stage, feed.vacant += STAGE_FLOATS) {
    UNROLL for (int k = 0; k < bursts_of(&feed); ++k) { tend_feed(&feed, k); }
  }
  feed.vacant = (stages - 1) * STAGE_FLOATS;
  await_next_step();
  return feed;
}

INLINE int next_stage(Feed* feed, float* /*memory*/, int spent) {
  await_next_step();
  feed->vacant = spent;
  return spent == (stages - 1) * STAGE_FLOATS ? 0 : spent + STAGE_FLOATS;
}

// Zeros for the steps past the last may still be on their way.
INLINE void stop_feed() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}
