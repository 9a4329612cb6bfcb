// Integer arithmetic and next to no memory traffic, so that parts of one CPU do not compete.
__kernel void mixer(__global uint* out, int rounds_per_pass) {
  uint state = get_global_id(0);
  for (int done = 0; done < 512; done += rounds_per_pass) {
    const int last = min(done + rounds_per_pass, 512);
#pragma unroll UNROLL
    for (int round = done; round < last; ++round) {
      state = (state ^ (state >> 15)) * 2654435761u + round;
    }
  }
  out[get_global_id(0)] = state;
}
