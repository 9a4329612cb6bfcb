// A filter of `width` taps over a signal. Each work-item computes `per_item` outputs.

inline int weighted_sum(
#if use_local
    __local const int* window,
#else
    __global const int* window,
#endif
    __constant int* weights) {
  int sum = 0;
#if unrolled
#pragma unroll unroll_by
#else
#pragma unroll 1
#endif
  for (int tap = 0; tap < width; ++tap) {
    sum += window[tap] * weights[tap];
  }
  return sum;
}

__kernel void filter(__global const int* in, __constant int* weights, __global int* out,
                     __local int* staged, int count, int outputs, int run) {
  const int stretch = get_local_size(0) * outputs;
  const int first = get_group_id(0) * stretch;
  const int own = min(stretch, count - first);
#if use_local
  // The items take turns, each copying `run` neighbouring values.
  const int needed = own + width - 1;
  for (int start = get_local_id(0) * run; start < needed; start += get_local_size(0) * run) {
    for (int i = start; i < min(start + run, needed); ++i) {
      staged[i] = in[first + i];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  __local const int* signal = staged;
#else
  __global const int* signal = in + first;
#endif
  for (int i = get_local_id(0); i < own; i += get_local_size(0)) {
    out[first + i] = weighted_sum(signal + i, weights);
  }
}
