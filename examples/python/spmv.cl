// y = A x for a matrix in compressed sparse rows. `lanes` work-items share each row.
__kernel void spmv(__global float* y, __global const int* row_starts, __global const int* columns,
                   __global const float* values, __global const float* x, int rows) {
  __local float partial[block_size_x];
  const int item = get_local_id(0);
  const int lane = item % lanes;
  const int row = get_global_id(0) / lanes;

  float sum = 0;
  if (row < rows) {
    for (int k = row_starts[row] + lane; k < row_starts[row + 1]; k += lanes) {
      sum += values[k] * x[columns[k]];
    }
  }
  partial[item] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane == 0 && row < rows) {
    for (int other = 1; other < lanes; ++other) {
      sum += partial[item + other];
    }
    y[row] = sum;
  }
}
