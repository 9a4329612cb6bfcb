// Adds up a group's values in `shared`, whose length is the group's size and a power of two.
int group_total(__local int* shared, int value) {
  const int item = get_local_id(0);
  shared[item] = value;
  for (int active = get_local_size(0) / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < active) {
      shared[item] += shared[item + active];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared[0];
}

// Leaves one partial sum for each work-group.
__kernel void partial_sums(__global const int* restrict terms, __global int* restrict partials,
                           int n) {
  __local int shared[group_size];
  const int first = get_group_id(0) * group_size * terms_per_item + get_local_id(0);
  int sum = 0;
  for (int k = 0; k < terms_per_item; ++k) {
    const int at = first + k * group_size;
    sum += at < n ? terms[at] : 0;
  }
  sum = group_total(shared, sum);
  if (get_local_id(0) == 0) {
    partials[get_group_id(0)] = sum;
  }
}

// One work-group adds them up, however many there are.
__kernel void final_sum(__global const int* restrict partials, __global int* restrict total,
                        int count) {
  __local int shared[final_group_size];
  int sum = 0;
  for (int first = get_local_id(0) * final_run; first < count;
       first += final_group_size * final_run) {
    for (int k = 0; k < final_run; ++k) {
      sum += first + k < count ? partials[first + k] : 0;
    }
  }
  sum = group_total(shared, sum);
  if (get_local_id(0) == 0) {
    *total = sum;
  }
}
