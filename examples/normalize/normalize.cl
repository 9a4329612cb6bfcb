// By Kahan's compensated summation.
__kernel void add_up_rows(__global const float* restrict matrix, __global float* restrict sums,
                          int columns) {
  const size_t row = get_global_id(0);
  float sum = 0;
  float lost = 0;
  for (int column = 0; column < columns; ++column) {
    const float term = matrix[row * columns + column] - lost;
    const float next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  sums[row] = sum;
}

// A work-group for each row.
__kernel void scale_rows(__global const float* restrict matrix, __global const float* restrict sums,
                         __global float* restrict shares) {
  const size_t at = get_global_id(0);
  shares[at] = matrix[at] / sums[get_group_id(0)];
}
