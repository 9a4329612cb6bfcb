// y = scale * matrix * x, with one work-item for each row. `columns` is a multiple of 4.
#if width == 4
typedef float4 piece;
#else
typedef float piece;
#endif

__kernel void matvec(__global const piece* matrix, __global const piece* x, __global float* y,
                     float scale, int rows, int columns) {
  const int row = get_global_id(0);
  if (row >= rows) {
    return;
  }
  const int pieces = columns / width;
  float sum = 0;
  for (int k = 0; k < pieces; ++k) {
    sum += dot(matrix[row * pieces + k], x[k]);
  }
  y[row] = scale * sum;
}
