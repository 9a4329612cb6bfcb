// In CUDA, the last of the groups that share a tile can add up their partial products itself.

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
