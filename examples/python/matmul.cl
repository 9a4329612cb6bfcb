// c = a b for square matrices of n rows.

__kernel void plain(__global float* c, __global const float* a, __global const float* b, int n) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    sum += a[row * n + k] * b[k * n + column];
  }
  c[row * n + column] = sum;
}

#ifdef tile_x
// Each work-item keeps a tile of c in registers.
__kernel void tiled(__global float* c, __global const float* a, __global const float* b, int n) {
  const int column = get_global_id(0) * tile_x;
  const int row = get_global_id(1) * tile_y;
  float sums[tile_y][tile_x] = {{0}};
  for (int k = 0; k < n; ++k) {
    for (int y = 0; y < tile_y; ++y) {
      for (int x = 0; x < tile_x; ++x) {
        sums[y][x] += a[(row + y) * n + k] * b[k * n + column + x];
      }
    }
  }
  for (int y = 0; y < tile_y; ++y) {
    for (int x = 0; x < tile_x; ++x) {
      c[(row + y) * n + column + x] = sums[y][x];
    }
  }
}
#endif
