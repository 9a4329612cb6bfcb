// Leaves one partial sum for each work-group. group_size is a power of two.
__kernel void reduce(__global const int* restrict terms, __global int* restrict sums, int n) {
  __local int partial[group_size];
  const int item = get_local_id(0);
  const int first = get_group_id(0) * group_size * terms_per_item + item;

  int sum = 0;
  for (int k = 0; k < terms_per_item; ++k) {
    const int at = first + k * group_size;
    sum += at < n ? terms[at] : 0;
  }
  partial[item] = sum;

  for (int active = group_size / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < active) {
      partial[item] += partial[item + active];
    }
  }
  if (item == 0) {
    sums[get_group_id(0)] = partial[0];
  }
}
