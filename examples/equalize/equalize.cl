#define LEVELS 256

// Adds n pixels to the histogram. Any number of work-groups will do.
__kernel void count(__global const uchar* restrict image, __global uint* histogram, uint n) {
#if local_histogram
  __local uint counts[LEVELS];
  for (int level = get_local_id(0); level < LEVELS; level += group_size) {
    counts[level] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#else
  __global uint* counts = histogram;
#endif

  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
    atomic_inc(&counts[image[i]]);
  }

#if local_histogram
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int level = get_local_id(0); level < LEVELS; level += group_size) {
    atomic_add(&histogram[level], counts[level]);
  }
#endif
}

// Replaces each of n pixels by its rank among all `total` pixels of the histogram.
__kernel void remap(__global const uchar* restrict image, __global const uint* restrict histogram,
                    __global uchar* restrict equalized, uint n, uint total) {
  __local uchar ranks[LEVELS];
  if (get_local_id(0) == 0) {
    ulong not_brighter = 0;
    for (int level = 0; level < LEVELS; ++level) {
      not_brighter += histogram[level];
      ranks[level] = not_brighter * (LEVELS - 1) / total;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
    equalized[i] = ranks[image[i]];
  }
}
