// 1 + x + x^2 + ... + x^degree, by Horner's rule. A launch has a work-item for each x of its batch.
__kernel void series(__global const float* restrict x, __global float* restrict sums, int degree) {
  const int i = get_global_id(0);
  float sum = 1;
  for (int k = 0; k < degree; ++k) {
    sum = sum * x[i] + 1;
  }
  sums[i] = sum;
}
