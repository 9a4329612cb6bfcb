// The kernels that do not read the locations. They take no parameters, so they are built once.

DEFINE_GROUP_REDUCTION(least_in_group, long, min)

// Each work-group keeps the `wanted` least keys of its block, in order. LONG_MAX fills any gap.
__kernel void keep_least(__global const long* restrict keys, __global long* restrict kept,
                         __local long* scratch, int count, int block, int wanted) {
  const int first = get_group_id(0) * block;
  const int end = min(first + block, count);
  long previous = -1;
  for (int rank = 0; rank < wanted; ++rank) {
    long least = LONG_MAX;
    for (int at = first + get_local_id(0); at < end; at += get_local_size(0)) {
      const long key = keys[at];
      least = key > previous ? min(least, key) : least;
    }
    previous = least_in_group(least, scratch, get_local_size(0));
    if (get_local_id(0) == 0) {
      kept[get_group_id(0) * wanted + rank] = previous;
    }
  }
}

// Puts a part's keys at `place` among those of all parts, and numbers its records from `first`.
__kernel void offer(__global const long* restrict keys, __global long* restrict offers, int place,
                    int first) {
  const int rank = get_global_id(0);
  offers[place + rank] = keys[rank] == LONG_MAX ? LONG_MAX : keys[rank] + first;
}

__kernel void unpack(__global const long* restrict keys,
                     __global const uint* restrict checksum_parts, __global int* restrict nearest,
                     __global float* restrict distances, __global uint* restrict checksum) {
  const int rank = get_global_id(0);
  nearest[rank] = (int)keys[rank];
  distances[rank] = sqrt(as_float((int)(keys[rank] >> 32)));
  if (rank == 0) {
    uint sum = 0;
    for (int part = 0; part < CHECKSUM_PARTS; ++part) {
      sum += checksum_parts[part];
    }
    *checksum = sum;
  }
}
