// Takes a finished tile from its items' registers to global memory.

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
