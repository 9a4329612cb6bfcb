uint mix_in(uint hash, uint value) { return (hash ^ value) * 0x9E3779B1u + (hash >> 15); }

// Rows count from the start of the axis. `origin` is the first that is held of the buffers with a
// halo, and `own` of those without.
__kernel void spread(__global const uint* weights, __global const uint* cells, __global uint* next,
                     __global uint* trail, __global uint* first, __global const uint* seed,
                     int rows, int width, int halo, int origin, int own, int begin, int end,
                     int step, int stray, ulong dawdle) {
  const int row = begin + (int)get_global_id(0);
  if (row >= end) {
    return;
  }
  for (volatile ulong i = 0; i < dawdle; ++i) {
  }
  for (int column = 0; column < width; ++column) {
    uint hash = seed[0];
    for (int other = max(row - halo, 0); other <= min(row + halo, rows - 1); ++other) {
      const int cell = (other - origin) * width + column;
      hash = mix_in(hash, cells[cell] + weights[cell]);
    }
    const int place = (row - own) * width + column;
    next[(row - origin) * width + column] = hash;
    trail[place] += hash;
    if (step == 0) {
      first[place] = hash;
    }
  }
  if (stray) {
    trail[-1] = 0;
  }
}

__kernel void summarise(__global const uint* trail, __global uint* total, __global uint* least,
                        __global uint* most, int count) {
  total[0] = most[0] = 0;
  least[0] = UINT_MAX;
  for (int i = 0; i < count; ++i) {
    total[0] += trail[i];
    least[0] = min(least[0], trail[i]);
    most[0] = max(most[0], trail[i]);
  }
}
