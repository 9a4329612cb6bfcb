// The kernel for GPUs, in OpenCL and in CUDA. An item keeps item_m x item_n of C in registers.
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

INLINE void load_lanes(float* lanes, const __local float* from) {
  const float4 vector = *(const __local float4*)from;
  lanes[0] = vector.x;
  lanes[1] = vector.y;
  lanes[2] = vector.z;
  lanes[3] = vector.w;
}

INLINE void load_b(float* b, const __local float* seat_b, int k) {
  UNROLL for (int j = 0; j < item_n; j += 4) {
    load_lanes(b + j, seat_b + k * tile_n + column_in_tile(0, j));
  }
}

// A vector of A is four rows at one k if the tile is transposed, and else one row at four k.
#define A_LANE(i, k) (transpose_a ? (i) : (i)*4 + (k) % 4)

INLINE void load_a(float* a, const __local float* seat_a, int k) {
  if (transpose_a || k % 4 == 0) {
    UNROLL for (int i = 0; i < item_m; i += transpose_a ? 4 : 1) {
      load_lanes(a + A_LANE(i, 0), seat_a + row_in_tile(0, i) * A_ROW_STEP + k * A_COLUMN_STEP);
    }
  }
}

// Operands are loaded one k ahead, across steps too, so the arithmetic never waits for them.
INLINE void accumulate(float sums[item_m][item_n], Window of_a, Window of_b, bool aligned,
                       __local float* memory, Seat seat) {
  const __local float* seat_a =
      memory + row_in_tile(seat.y, 0) * A_ROW_STEP + seat.slice * DEPTH * A_COLUMN_STEP;
  const __local float* seat_b =
      memory + B_OFFSET + seat.slice * DEPTH * tile_n + column_in_tile(seat.x, 0);
  float next_a[item_m * 4];
  float next_b[item_n];
  int stage = 0;
  Feed feed = start_feed(of_a, of_b, aligned, memory);
  load_a(next_a, seat_a, 0);
  load_b(next_b, seat_b, 0);

#pragma unroll 1
  for (int left = of_b.rows; left > 0; left -= tile_k) {
    UNROLL for (int k = 0; k < DEPTH; ++k) {
      float a[item_m];
      float b[item_n];
      UNROLL for (int i = 0; i < item_m; ++i) { a[i] = next_a[A_LANE(i, k)]; }
      UNROLL for (int j = 0; j < item_n; ++j) { b[j] = next_b[j]; }
      if (k == DEPTH - 1) {
        stage = next_stage(&feed, memory, stage);
      }
      load_a(next_a, seat_a + stage, (k + 1) % DEPTH);
      load_b(next_b, seat_b + stage, (k + 1) % DEPTH);
      tend_feed(&feed, k);
      // To and fro, so that each operation shares an operand with the one before.
      UNROLL for (int i = 0; i < item_m; ++i) {
        UNROLL for (int turn = 0; turn < item_n; ++turn) {
          const int j = i % 2 == 0 ? turn : item_n - 1 - turn;
          sums[i][j] = fma(a[i], b[j], sums[i][j]);
        }
      }
    }
  }
  stop_feed();
}

// Where a group's tile goes, and how much of it exists.
typedef struct {
  __global float* corner;
  int stride;
  int rows;
  int columns;
} Target;

// A round of the output passes ROUND_ROWS rows of every item through local memory.
#define ROUND_HEIGHT (ROUND_ROWS * ITEMS_M)
#define SLICE_FLOATS (ROUND_HEIGHT * ROUND_STRIDE)

// Neighbouring columns trade places on their way through local memory. In their own order, a
// vector store would tie each sum to the register bank of the element of B that is added to it.
INLINE float4 swap_pairs(float4 v) { return make_float4(v.y, v.x, v.w, v.z); }

// Adds up the slices of the round that begins with row `first` of each item, and stores them in
// pieces of `width` floats.
INLINE void store_round(Target target, const __local float* memory, int first, int width) {
  const unsigned across = tile_n / width;
#pragma unroll 4
  for (unsigned piece = get_local_id(0); piece < ROUND_HEIGHT * across; piece += ITEMS) {
    const unsigned line = piece / across;
    const int column = piece % across * width;
    const int row = row_in_tile(line % ITEMS_M, first + line / ITEMS_M);
    const __local float* from = memory + line * ROUND_STRIDE;
    __global float* to = target.corner + (row * target.stride + column);
    const bool inside = row < target.rows && column < target.columns;
    if (width == 4) {
      float4 sum = *(const __local float4*)(from + column);
      UNROLL for (int slice = 1; slice < slices; ++slice) {
        sum += *(const __local float4*)(from + slice * SLICE_FLOATS + column);
      }
      if (inside) {
        *(__global float4*)to = swap_pairs(sum);
      }
    } else {
      float sum = from[column ^ 1];
      UNROLL for (int slice = 1; slice < slices; ++slice) {
        sum += from[slice * SLICE_FLOATS + (column ^ 1)];
      }
      if (inside) {
        *to = sum;
      }
    }
  }
}

// Local memory joins the slices, and makes the stores contiguous however the rows are aligned.
INLINE void store_tile(Target target, float sums[item_m][item_n], __local float* memory,
                       Seat seat) {
  UNROLL for (int first = 0; first < item_m; first += ROUND_ROWS) {
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int i = 0; i < ROUND_ROWS; ++i) {
      __local float* line =
          memory + seat.slice * SLICE_FLOATS + (i * ITEMS_M + seat.y) * ROUND_STRIDE;
      UNROLL for (int j = 0; j < item_n; j += 4) {
        const float* lanes = sums[first + i] + j;
        *(__local float4*)(line + column_in_tile(seat.x, j)) =
            swap_pairs(make_float4(lanes[0], lanes[1], lanes[2], lanes[3]));
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (target.stride % 4 == 0) {
      store_round(target, memory, first, 4);
    } else {
      store_round(target, memory, first, 1);
    }
  }
}

#ifdef __CUDACC__
// Whether this is the last group to finish its share of the tile. That one resets the count.
INLINE bool arrives_last(unsigned* arrivals) {
  __syncthreads();
  bool last = false;
  if (threadIdx.x == 0) {
    __threadfence();
    last = atomicInc(arrivals + blockIdx.x, gridDim.y - 1) == gridDim.y - 1;
    __threadfence();
  }
  return __syncthreads_or(last);
}

// Does for one tile what sum_planes does, and saves its launch.
INLINE void sum_tile(const float* partials, float* c, int m, int n, int top, int left) {
  constexpr int down = ITEMS / (tile_n / 4);
  constexpr int batch = tile_m < 4 * down ? (tile_m + down - 1) / down : 4;
  const int column = left + threadIdx.x % (tile_n / 4) * 4;
  const int bottom = column < n ? min(top + tile_m, m) : 0;
  const int stride = plane_stride(n);
#pragma unroll 1
  for (int row = top + threadIdx.x / (tile_n / 4); row < bottom; row += batch * down) {
    float4 sums[batch] = {};
#pragma unroll 4
    for (int plane = 0; plane < gridDim.y; ++plane) {
      UNROLL for (int i = 0; i < batch; ++i) {
        const int line = plane * m + min(row + i * down, bottom - 1);
        sums[i] += __ldcg((const float4*)(partials + line * stride + column));
      }
    }
    UNROLL for (int i = 0; i < batch; ++i) {
      if (row + i * down < bottom) {
        store_vector(c, n, row + i * down, column, sums[i]);
      }
    }
  }
}
#endif

// Groups are numbered by tile, and then by their share of K, which is `share` long.
KERNEL(ITEMS)
multiply(const __global float* restrict a, const __global float* restrict b, __global float* c,
         __global float* partials, int first_row, int m, int n, int k, int share,
#ifdef __CUDACC__
         unsigned* arrivals, bool sums_planes) {
  extern __shared__ float4 vectors[];
#else
         __local float4* vectors) {
#endif
  __local float* memory = (__local float*)vectors;
  const unsigned tiles_n = (n + tile_n - 1) / tile_n;
  const int top = (unsigned)get_group_id(0) / tiles_n * tile_m;
  const int left = (unsigned)get_group_id(0) % tiles_n * tile_n;
  const int plane = get_group_id(1);
  const int first_k = plane * share;
  const int depth = min(share, k - first_k);
  const Seat seat = take_seat();

  const Window of_a = {a + ((first_row + top) * k + first_k), k, m - top, depth};
  const Window of_b = {b + (first_k * n + left), n, depth, n - left};
  const bool aligned = n % 4 == 0 && k % 4 == 0;
  float sums[item_m][item_n] = {{0}};
#ifdef __CUDACC__
  // A loop for each case, so that neither has a branch in it.
  if (aligned) {
    accumulate(sums, of_a, of_b, true, memory, seat);
  } else {
    accumulate(sums, of_a, of_b, false, memory, seat);
  }
#else
  accumulate(sums, of_a, of_b, aligned, memory, seat);
#endif

  c += first_row * n;
  const bool is_split = get_num_groups(1) > 1;
  const int stride = is_split ? plane_stride(n) : n;
  const Target target = {(is_split ? partials : c) + ((plane * m + top) * stride + left), stride,
                         m - top, n - left};
  store_tile(target, sums, memory, seat);
#ifdef __CUDACC__
  if (sums_planes && arrives_last(arrivals)) {
    sum_tile(partials, c, m, n, top, left);
  }
#endif
}
