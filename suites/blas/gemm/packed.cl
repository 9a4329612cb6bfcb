// The kernel for CPUs. A group is one item, which computes tile_m x tile_n of C on one core.
//
// In each step it packs tile_k x tile_n of B into local memory, which on a CPU is ordinary memory
// that stays in the L2 cache. The block is laid out as panels of item_n columns, each contiguous.
// Then item_m rows of A at a time, read where they are, meet every panel in vector registers.
// The tile's sizes are arguments, so there is one build for each register tile.

#define VECTORS (item_n / 16)

// The first `lanes` elements at `from`, and then zeros.
INLINE float16 load_some(const __global float* from, int lanes) {
  if (lanes >= 16) {
    return vload16(0, from);
  }
  float elements[16] = {0};
  for (int lane = 0; lane < lanes; ++lane) {
    elements[lane] = from[lane];
  }
  return vload16(0, elements);
}

INLINE void pack(__local float16* block, const __global float* b, int n, int depth, int columns) {
  const int whole = columns / item_n;
  for (int k = 0; k < depth; ++k, b += n) {
    for (int panel = 0; panel < whole; ++panel) {
      UNROLL for (int j = 0; j < VECTORS; ++j) {
        block[(panel * depth + k) * VECTORS + j] = vload16(panel * VECTORS + j, b);
      }
    }
    for (int j = 0; whole * item_n < columns && j < VECTORS; ++j) {
      const int column = whole * item_n + j * 16;
      block[(whole * depth + k) * VECTORS + j] = load_some(b + column, columns - column);
    }
  }
}

// Rows past the last of A repeat it, and are not stored.
INLINE void multiply_panel(float16 sums[item_m][VECTORS], const __global float* a, int stride,
                           int rows, const __local float16* panel, int depth) {
  const __global float* lines[item_m];
  UNROLL for (int i = 0; i < item_m; ++i) {
    lines[i] = a + min(i, rows - 1) * stride;
    UNROLL for (int j = 0; j < VECTORS; ++j) { sums[i][j] = 0; }
  }
#pragma unroll 2
  for (long k = 0; k < depth; ++k) {
    UNROLL for (int i = 0; i < item_m; ++i) {
      UNROLL for (int j = 0; j < VECTORS; ++j) {
        sums[i][j] += lines[i][k] * panel[k * VECTORS + j];
      }
    }
  }
}

INLINE void store_whole(__global float* to, int stride, float16 sums[item_m][VECTORS], bool adds) {
  UNROLL for (int i = 0; i < item_m; ++i, to += stride) {
    UNROLL for (int j = 0; j < VECTORS; ++j) {
      vstore16(adds ? sums[i][j] + vload16(j, to) : sums[i][j], j, to);
    }
  }
}

INLINE void store_edge(__global float* to, int stride, float16 sums[item_m][VECTORS], bool adds,
                       int rows, int columns) {
  // Indexing `sums` by a variable would take it out of the registers.
  float elements[item_m][item_n];
  UNROLL for (int i = 0; i < item_m; ++i) {
    UNROLL for (int j = 0; j < VECTORS; ++j) { vstore16(sums[i][j], j, elements[i]); }
  }
  for (int i = 0; i < rows; ++i, to += stride) {
    int j = 0;
    for (; j + 16 <= columns; j += 16) {
      const float16 sum = vload16(0, elements[i] + j);
      vstore16(adds ? sum + vload16(0, to + j) : sum, 0, to + j);
    }
    for (; j < columns; ++j) {
      to[j] = adds ? elements[i][j] + to[j] : elements[i][j];
    }
  }
}

// Groups are numbered by tile, and then by their share of K, which is `share` long.
KERNEL(1)
multiply(const __global float* restrict a, const __global float* restrict b, __global float* c,
         __global float* partials, int first_row, int m, int n, int k, int share, int tile_m,
         int tile_n, int tile_k, __local float16* block) {
  const int tiles_n = (n + tile_n - 1) / tile_n;
  const int top = (int)get_group_id(0) / tiles_n * tile_m;
  const int left = (int)get_group_id(0) % tiles_n * tile_n;
  const int bottom = min(top + tile_m, m);
  const int columns = min(tile_n, n - left);
  const int plane = get_group_id(1);
  const int first_k = plane * share;
  const int end_k = min(first_k + share, k);
  const bool is_split = get_num_groups(1) > 1;
  const int stride = is_split ? plane_stride(n) : n;
  __global float* target = (is_split ? partials + plane * m * stride : c + first_row * n) + left;

  for (int step = first_k; step < end_k; step += tile_k) {
    const int depth = min(tile_k, end_k - step);
    pack(block, b + step * n + left, n, depth, columns);
    for (int row = top; row < bottom; row += item_m) {
      const int rows = min(item_m, bottom - row);
      for (int column = 0; column < columns; column += item_n) {
        float16 sums[item_m][VECTORS];
        multiply_panel(sums, a + (first_row + row) * k + step, k, rows, block + column / 16 * depth,
                       depth);
        __global float* to = target + row * stride + column;
        if (rows == item_m && column + item_n <= columns) {
          store_whole(to, stride, sums, step > first_k);
        } else {
          store_edge(to, stride, sums, step > first_k, rows, min(item_n, columns - column));
        }
      }
    }
  }
}
