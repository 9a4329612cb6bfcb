// The kernels that read the locations. A tile is the consecutive records of one work-group.
//
// The `records` to scan come after the first `skipped` of those that the device holds, and are
// numbered from 0.
//
// A key holds the bits of a squared distance above an index. Keys therefore sort by distance, and
// among equals by index.

#define TILE (group_size * loads_per_item * vector_width)

// The coordinates of vector_width records.
#if vector_width == 1
typedef float2 Locations;
#elif vector_width == 2
typedef float4 Locations;
#elif vector_width == 4
typedef float8 Locations;
#else
typedef float16 Locations;
#endif

// The fma leaves a compiler no choice of rounding, so all devices agree on near ties.
#define SQUARED_LENGTH(north, east) fma(north, north, (east) * (east))

float squared_distance(float2 location, float2 query) {
  return SQUARED_LENGTH(location.x - query.x, location.y - query.y);
}

long key_of(float square, int index) { return upsample(as_int(square), (uint)index); }

// Of the bits of some squared distances: in x the least, and in y their wrapping sum. Floats that
// are not negative sort as their bits do.
typedef uint2 Summary;
#define EMPTY_SUMMARY ((Summary)(UINT_MAX, 0))

Summary merged(Summary a, Summary b) { return (Summary)(min(a.x, b.x), a.y + b.y); }

DEFINE_GROUP_REDUCTION(merged_in_group, Summary, merged)

Summary scan_whole_tile(__global const float2* restrict locations, __global float* restrict squares,
                        float2 query) {
  const int item = get_local_id(0);
  FloatLanes least = {.all = INFINITY};
  union {
    VECTOR(uint) all;
    uint lane[vector_width];
  } sum = {.all = 0};
#if unroll_loads
#pragma unroll
#else
#pragma unroll 1
#endif
  for (int load = 0; load < loads_per_item; ++load) {
    const int at = adjacent_loads ? item * loads_per_item + load : load * group_size + item;
    const Locations loaded = ((__global const Locations*)locations)[at];
    const floatn square = SQUARED_LENGTH(loaded.even - query.x, loaded.odd - query.y);
    if (store_distances) {
      STORE(float, squares + at * vector_width, square);
    }
    least.all = min(least.all, square);
    sum.all += VECTOR(as_uint)(square);
  }
  Summary outcome = EMPTY_SUMMARY;
#pragma unroll
  for (int lane = 0; lane < vector_width; ++lane) {
    outcome = merged(outcome, (Summary)(as_uint(least.lane[lane]), sum.lane[lane]));
  }
  return outcome;
}

Summary scan_last_tile(__global const float2* restrict locations, __global float* restrict squares,
                       float2 query, int records) {
  Summary outcome = EMPTY_SUMMARY;
  for (int at = get_local_id(0); at < records; at += group_size) {
    const float square = squared_distance(locations[at], query);
    if (store_distances) {
      squares[at] = square;
    }
    outcome = merged(outcome, (Summary)(as_uint(square)));
  }
  return outcome;
}

// Gives each tile a key, from its own number and the distance of its nearest record, and adds the
// tile to one of the checksum's parts.
__kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void rate_tiles(
    __global const float2* restrict locations, __global float* restrict squares,
    __global long* restrict keys, __global uint* checksum_parts, float2 query, int skipped,
    int records) {
  locations += skipped;
  squares += skipped;
  const int tile = get_group_id(0);
  const int first = tile * TILE;
  Summary summary =
      records - first >= TILE
          ? scan_whole_tile(locations + first, squares + first, query)
          : scan_last_tile(locations + first, squares + first, query, records - first);
#if atomic_minimum
  __local uint least;
  __local uint sum;
  if (get_local_id(0) == 0) {
    least = UINT_MAX;
    sum = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_min(&least, summary.x);
  atomic_add(&sum, summary.y);
  barrier(CLK_LOCAL_MEM_FENCE);
  summary = (Summary)(least, sum);
#else
  __local Summary scratch[group_size];
  summary = merged_in_group(summary, scratch, group_size);
#endif
  if (get_local_id(0) == 0) {
    keys[tile] = key_of(as_float(summary.x), tile);
    atomic_add(&checksum_parts[tile % CHECKSUM_PARTS], summary.y);
  }
}

// Gives a key to each record of the chosen tiles. The second dimension counts those tiles.
__kernel void rate_records(__global const float2* restrict locations,
                           __global const float* restrict squares,
                           __global const long* restrict chosen_tiles, __global long* restrict keys,
                           float2 query, int skipped, int records) {
  locations += skipped;
  squares += skipped;
  const int record = (int)chosen_tiles[get_global_id(1)] * TILE + get_global_id(0);
  long key = LONG_MAX;
  if (record < records) {
    key = key_of(store_distances ? squares[record] : squared_distance(locations[record], query),
                 record);
  }
  keys[get_global_id(1) * TILE + get_global_id(0)] = key;
}
