// The kernel for GPUs, in OpenCL and in CUDA. tiling.cpp joins it to the files that it builds on.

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

  // A share is never empty. Given a loop that might be skipped, PoCL 5 spoils one of the sums.
  int left = of_b.rows;
#pragma unroll 1
  do {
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
    left -= tile_k;
  } while (left > 0);
  stop_feed();
}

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
