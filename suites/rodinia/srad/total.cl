DEFINE_GROUP_REDUCTION(group_sum, float2, PLUS)

// Each work-group adds up one block of the `count` terms.
__kernel void add_blocks(__global const float2* restrict terms, __global float2* restrict sums,
                         __local float2* scratch, int count, int block) {
  const int begin = (int)get_group_id(0) * block;
  const int end = min(begin + block, count);
  const int items = get_local_size(0);
  float2 own = 0;
#pragma unroll 8
  for (int i = begin + (int)get_local_id(0); i < end; i += items) {
    own += terms[i];
  }
  const float2 sum = group_sum(own, scratch, items);
  if (get_local_id(0) == 0) {
    sums[get_group_id(0)] = sum;
  }
}
