#ifdef __CUDACC__
typedef unsigned int uint;
typedef unsigned long long ulong;
#define KERNEL extern "C" __global__
#define HELPER __device__
#define GLOBAL
#define ITEM (blockIdx.x * blockDim.x + threadIdx.x)
#else
#define KERNEL __kernel
#define HELPER
#define GLOBAL __global
#define ITEM get_global_id(0)
#endif

HELPER uint mix_in(uint hash, uint value) { return (hash ^ value) * 0x9E3779B1u + (hash >> 15); }

// Rows count from the start of the axis. `origin` is the first that is held of the buffers with a
// halo, and `own` of those without.
KERNEL void spread(GLOBAL const uint* weights, GLOBAL const uint* cells, GLOBAL uint* next,
                   GLOBAL uint* trail, GLOBAL uint* first, GLOBAL const uint* seed, int rows,
                   int width, int halo, int origin, int own, int begin, int end, int step,
                   int stray, ulong dawdle) {
  const int row = begin + (int)ITEM;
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

KERNEL void summarise(GLOBAL const uint* trail, GLOBAL uint* total, GLOBAL uint* least,
                      GLOBAL uint* most, int count) {
  total[0] = most[0] = 0;
  least[0] = ~0u;
  for (int i = 0; i < count; ++i) {
    total[0] += trail[i];
    least[0] = min(least[0], trail[i]);
    most[0] = max(most[0], trail[i]);
  }
}
