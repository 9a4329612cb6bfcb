// The kernels that read the locations. A tile is the consecutive records of one work-group.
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

DEFINE_GROUP_REDUCTION(least_in_group, float, min)

float least_in_whole_tile(__global const float2* restrict locations,
                          __global float* restrict squares, float2 query) {
  const int item = get_local_id(0);
  FloatLanes least = {.all = INFINITY};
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
  }
  float outcome = least.lane[0];
#pragma unroll
  for (int lane = 1; lane < vector_width; ++lane) {
    outcome = min(outcome, least.lane[lane]);
  }
  return outcome;
}

float least_in_last_tile(__global const float2* restrict locations,
                         __global float* restrict squares, float2 query, int records) {
  float least = INFINITY;
  for (int at = get_local_id(0); at < records; at += group_size) {
    const float square = squared_distance(locations[at], query);
    if (store_distances) {
      squares[at] = square;
    }
    least = min(least, square);
  }
  return least;
}

// Gives each tile a key, from its own number and the distance of its nearest record.
__kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void rate_tiles(
    __global const float2* restrict locations, __global float* restrict squares,
    __global long* restrict keys, float2 query, int records) {
  const int tile = get_group_id(0);
  const int first = tile * TILE;
  float least =
      records - first >= TILE
          ? least_in_whole_tile(locations + first, squares + first, query)
          : least_in_last_tile(locations + first, squares + first, query, records - first);
#if atomic_minimum
  // Floats that are not negative sort as their bits do.
  __local int least_bits;
  if (get_local_id(0) == 0) {
    least_bits = INT_MAX;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_min(&least_bits, as_int(least));
  barrier(CLK_LOCAL_MEM_FENCE);
  least = as_float(least_bits);
#else
  __local float scratch[group_size];
  least = least_in_group(least, scratch, group_size);
#endif
  if (get_local_id(0) == 0) {
    keys[tile] = key_of(least, tile);
  }
}

// Gives a key to each record of the chosen tiles. The second dimension counts those tiles.
__kernel void rate_records(__global const float2* restrict locations,
                           __global const float* restrict squares,
                           __global const long* restrict chosen_tiles, __global long* restrict keys,
                           float2 query, int records) {
  const int record = (int)chosen_tiles[get_global_id(1)] * TILE + get_global_id(0);
  long key = LONG_MAX;
  if (record < records) {
    key = key_of(store_distances ? squares[record] : squared_distance(locations[record], query),
                 record);
  }
  keys[get_global_id(1) * TILE + get_global_id(0)] = key;
}
