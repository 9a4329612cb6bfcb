// Integer arithmetic and next to no memory traffic, so that parts of one CPU do not compete. Each
// pass derives the key afresh, so short passes are slow, as most of a real kernel's space is.
uint stir(uint state, uint salt) { return (state ^ (state >> 15)) * 2654435761u + salt; }

__kernel void mixer(__global uint* out, int rounds_per_pass) {
  volatile const uint seed = get_global_id(0);
  uint state = 0;
  for (int done = 0; done < 512; done += rounds_per_pass) {
    uint key = seed;
    for (int round = 0; round < 64; ++round) {
      key = stir(key, round);
    }
    const int last = min(done + rounds_per_pass, 512);
#pragma unroll UNROLL
    for (int round = done; round < last; ++round) {
      state = stir(state, key + round);
    }
  }
  out[get_global_id(0)] = state;
}
