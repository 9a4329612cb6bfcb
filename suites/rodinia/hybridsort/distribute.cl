// The kernels that deal the values into buckets of about equal size. They take no parameters, so
// they are built once. A tile is the values of one work-group.
//
// Rounding may move a pivot. That changes the buckets' sizes, and never the order of the outcome.

DEFINE_GROUP_REDUCTION(most_in_group, int2, max)
DEFINE_SCAN_KERNEL(accumulate, int)

#define FOR_EACH_IN_TILE(at, length)                                 \
  for (int at = get_group_id(0) * tile + get_local_id(0),            \
           end = min((int)get_group_id(0) * tile + (length), count); \
       at < end; at += get_local_size(0))

#define FOR_EACH_BELOW(at, end) for (int at = get_local_id(0); at < (end); at += get_local_size(0))

// Returns the old value. An item that is alone needs no atomics, which a CPU is slow at.
int increment(__local int* counter) {
  return get_local_size(0) == 1 ? (*counter)++ : atomic_inc(counter);
}

// Turns a float's bits into an int that sorts as the float does, and back.
int ordered(int bits) { return bits < 0 ? bits ^ INT_MAX : bits; }

// `range` has the most of the ordered values, and the most of their complements.
float2 least_and_width(int2 range) {
  const float least = as_float(ordered(~range.y));
  return (float2)(least, as_float(ordered(range.x)) - least);
}

// This and the histogram look at the first `sample` values of each tile.
__kernel void find_range(__global const float* restrict values, __global int* range,
                         __local int2* scratch, int count, int tile, int sample) {
  int2 most = INT_MIN;
  FOR_EACH_IN_TILE(at, sample) {
    const int key = ordered(as_int(values[at]));
    most = max(most, (int2)(key, ~key));
  }
  most = most_in_group(most, scratch, get_local_size(0));
  if (get_local_id(0) == 0) {
    atomic_max(&range[0], most.x);
    atomic_max(&range[1], most.y);
  }
}

__kernel void count_bins(__global const float* restrict values, __global const int2* restrict range,
                         __global int* histogram, int count, int tile, int sample) {
  __local int counts[BINS];
  FOR_EACH_BELOW(bin, BINS) { counts[bin] = 0; }
  barrier(CLK_LOCAL_MEM_FENCE);
  const float2 span = least_and_width(*range);
  const float bins_per_unit = BINS / span.y;
  FOR_EACH_IN_TILE(at, sample) {
    // With a width of 0 or infinity this can be a NaN, which fmax drops.
    increment(&counts[(int)fmin(fmax((values[at] - span.x) * bins_per_unit, 0.0f), BINS - 1.0f)]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_BELOW(bin, BINS) {
    if (counts[bin] > 0) {
      atomic_add(&histogram[bin], counts[bin]);
    }
  }
}

// Defines a function that returns the last of `size` places whose start is at most `value`, or 0.
// A greater value never gets an earlier place, whatever the starts are.
#define DEFINE_PLACE_OF(name, space)                             \
  int name(float value, space* starts, int size) {               \
    int place = 0;                                               \
    for (int left = size; left > 1; left -= left / 2) {          \
      place += starts[place + left / 2] <= value ? left / 2 : 0; \
    }                                                            \
    return place;                                                \
  }
DEFINE_PLACE_OF(bin_of, __global const int)
DEFINE_PLACE_OF(bucket_of, __local const float)

// A pivot is the least value of a bucket. `before` has the count before each bin, and the total.
__kernel void choose_pivots(__global const int* restrict before,
                            __global const int2* restrict range, __global float* restrict pivots,
                            int buckets) {
  const int bucket = get_global_id(0);
  if (bucket < buckets) {
    const float rank = (float)before[BINS] * bucket / buckets;
    const int bin = bin_of(rank, before, BINS);
    const float within = (rank - before[bin]) / max(before[bin + 1] - before[bin], 1);
    const float2 span = least_and_width(*range);
    pivots[bucket] = span.x + (bin + within) * (span.y / BINS);
  }
}

// A value's ticket is its bucket, and its turn among the tile's values in that bucket. The tile
// then claims room in each bucket, and `claims` says where that begins.
__kernel void issue_tickets(__global const float* restrict values,
                            __global const float* restrict pivots,
                            __global ushort2* restrict tickets, __global int* sizes,
                            __global int* restrict claims, __local float* staged_pivots,
                            __local int* counts, int count, int tile, int buckets) {
  FOR_EACH_BELOW(bucket, buckets) {
    staged_pivots[bucket] = pivots[bucket];
    counts[bucket] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_IN_TILE(at, tile) {
    const int bucket = bucket_of(values[at], staged_pivots, buckets);
    tickets[at] = (ushort2)(bucket, increment(&counts[bucket]));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_BELOW(bucket, buckets) {
    claims[get_group_id(0) * buckets + bucket] = atomic_add(&sizes[bucket], counts[bucket]);
  }
}

__kernel void scatter(__global const float* restrict values,
                      __global const ushort2* restrict tickets, __global const int* restrict starts,
                      __global const int* restrict claims, __global float* restrict dealt,
                      __local int* places, int count, int tile, int buckets) {
  FOR_EACH_BELOW(bucket, buckets) {
    places[bucket] = starts[bucket] + claims[get_group_id(0) * buckets + bucket];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_IN_TILE(at, tile) {
    const ushort2 ticket = tickets[at];
    dealt[places[ticket.x] + ticket.y] = values[at];
  }
}
