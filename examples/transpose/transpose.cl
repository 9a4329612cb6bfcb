// Transposes an n x n matrix. A work-group of tile x group_rows items moves one square tile.
__kernel void transpose(__global const float* restrict in, __global float* restrict out, int n) {
  const int left = get_group_id(0) * tile;
  const int top = get_group_id(1) * tile;
  const int x = get_local_id(0);

#if staged
  // Turning the tile in local memory lets reads and writes both run along rows. The extra column
  // spreads a column of the tile over a GPU's memory banks.
  __local float stage[tile][tile + 1];
  for (int y = get_local_id(1); y < tile; y += group_rows) {
    if (top + y < n && left + x < n) {
      stage[y][x] = in[(top + y) * n + left + x];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int y = get_local_id(1); y < tile; y += group_rows) {
    if (left + y < n && top + x < n) {
      out[(left + y) * n + top + x] = stage[x][y];
    }
  }
#else
  for (int y = get_local_id(1); y < tile; y += group_rows) {
    if (top + y < n && left + x < n) {
      out[(left + x) * n + top + y] = in[(top + y) * n + left + x];
    }
  }
#endif
}
