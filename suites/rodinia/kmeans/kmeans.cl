// Every configuration on every device finds the same bits, so none can break a near tie another
// way: a distance is one chain of fma in the order of the features, and sums are integers.
//
// `rows` has a row for each point from `first_held_row` on. `columns` has the same values in blocks
// of BLOCK points, each transposed, and starts where the row of `first_held_column` would.
// A cluster's sums are one for each feature, in units of 1 / scale, and then its number of points.

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define TILE (group_size * vector_width)
// No tile spans two blocks. Rows need none, so their tiles just follow each other.
#define TILED_BLOCK (transposed ? BLOCK : TILE)
#define TILES_IN_BLOCK ((TILED_BLOCK + TILE - 1) / TILE)

#define FOR_EACH_IN_BATCH _Pragma("unroll") for (int i = 0; i < centres_at_once; ++i)

#if local_points
#define POINTS_SPACE __local
#else
#define POINTS_SPACE __global
#endif

#if local_centres
#define CENTRES_SPACE __local
#else
#define CENTRES_SPACE __global
#endif

#if atomic_sums
#define ADD(sum, term) atomic_add(&(sum), term)
#else
#define ADD(sum, term) ((sum) += (term))
#endif

// One feature of vector_width points, `stride` apart. The last of `left` stands in for any beyond.
floatn load_lanes(POINTS_SPACE const float* first, int stride, int left) {
#if transposed && vector_width > 1
  if (left >= vector_width) {
    return VECTOR(vload)(0, first);
  }
#endif
  FloatLanes loaded;
#pragma unroll
  for (int lane = 0; lane < vector_width; ++lane) {
    loaded.lane[lane] = first[min(lane, left - 1) * stride];
  }
  return loaded.all;
}

intn nearest_centres(POINTS_SPACE const float* first, int point_stride, int feature_stride,
                     int left, CENTRES_SPACE const float* centres, int features, int clusters) {
  floatn least = INFINITY;
  intn nearest = 0;
  for (int batch = 0; batch < clusters; batch += centres_at_once) {
    floatn squares[centres_at_once] = {0};
    UNROLLED_LOOP(unroll_features, feature, 0, features, {
      const floatn value = load_lanes(first + feature * feature_stride, point_stride, left);
      FOR_EACH_IN_BATCH {
        const floatn gap = value - centres[min(batch + i, clusters - 1) * features + feature];
        squares[i] = fma(gap, gap, squares[i]);
      }
    });
    // A repeat of the last centre only ties with it, and so never wins.
    FOR_EACH_IN_BATCH {
      nearest = squares[i] < least ? (intn)(batch + i) : nearest;
      least = min(squares[i], least);
    }
  }
  return nearest;
}

// Gives each point to its nearest centre, and adds it to that cluster's sums.
__kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void assign(
    __global const float* restrict rows, __global const float* restrict columns,
    __global const float* restrict scales, __global const float* restrict centres,
    __global int* restrict membership, __global long* sums, __local float* staged_rows,
    __local float* staged_centres, __local int* group_sums, int points, int features, int clusters,
    int tiles, int teams, int first_tile, int begin, int end, int first_held_row,
    int first_held_column) {
  __local int tile_membership[TILE];
  const int item = get_local_id(0);
  // A team adds up one point at a time. Without atomics, each team has sums of its own.
  const int team_size = clamp(features, 1, group_size);
  const bool in_team = item < teams * team_size;
  // Either way, neighbouring items read neighbouring values.
  const int team = transposed ? item % teams : item / team_size;
  const int member = transposed ? item / teams : item % team_size;
  const int point_stride = transposed ? 1 : features;
  const int entries = clusters * (features + 1);
  const int copies = atomic_sums ? 1 : teams;

  for (int at = item; at < copies * entries; at += group_size) {
    group_sums[at] = 0;
  }
#if local_centres
  for (int at = item; at < clusters * features; at += group_size) {
    staged_centres[at] = centres[at];
  }
  __local const float* near_centres = staged_centres;
#else
  __global const float* near_centres = centres;
#endif

  for (int tile = 0; tile < tiles; ++tile) {
    const int number = first_tile + (int)get_group_id(0) * tiles + tile;
    const int block = number / TILES_IN_BLOCK * TILED_BLOCK;
    const int start = block + number % TILES_IN_BLOCK * TILE;
    const int first = clamp(start, begin, end);
    const int count = max(min(min(start + TILE, block + TILED_BLOCK), end) - first, 0);
    const int first_row = first - first_held_row;
    const int feature_stride = transposed ? min(BLOCK, points - block) : 1;
#if local_points
    // Unrolled, so that a GPU has several loads under way.
    const int turns = (count * features - item + group_size - 1) / group_size;
    UNROLLED_LOOP(8, turn, 0, turns, {
      const int at = turn * group_size + item;
      staged_rows[at] = rows[first_row * features + at];
    });
    __local const float* values = staged_rows;
#elif transposed
    __global const float* values =
        columns + (long)(block - first_held_column) * features + (first - block);
#else
    __global const float* values = rows + first_row * features;
#endif
    barrier(CLK_LOCAL_MEM_FENCE);

    const int own = item * vector_width;
    if (own < count) {
      const IntLanes nearest = {nearest_centres(values + own * point_stride, point_stride,
                                                feature_stride, count - own, near_centres, features,
                                                clusters)};
      for (int lane = 0; lane < min(count - own, vector_width); ++lane) {
        tile_membership[own + lane] = membership[first_row + own + lane] = nearest.lane[lane];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int point = in_team ? team : count; point < count; point += teams) {
      __local int* cluster_sums =
          group_sums + (atomic_sums ? 0 : team * entries) + tile_membership[point] * (features + 1);
      for (int feature = member; feature < features; feature += team_size) {
        const float value = values[point * point_stride + feature * feature_stride];
        ADD(cluster_sums[feature], (int)(value * scales[feature]));
      }
      if (member == 0) {
        ADD(cluster_sums[features], 1);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int entry = item; entry < entries; entry += group_size) {
    long sum = 0;
    for (int copy = 0; copy < copies; ++copy) {
      sum += group_sums[copy * entries + entry];
    }
    atom_add(&sums[entry], sum);
  }
}

// Moves each centre to the mean of its points, and clears the sums. A work-group has one cluster.
__kernel void move_centres(__global long* sums, __global const float* restrict scales,
                           __global float* restrict centres, int features) {
  const int cluster = get_group_id(0);
  __global long* cluster_sums = sums + cluster * (features + 1);
  const long members = cluster_sums[features];
  barrier(CLK_GLOBAL_MEM_FENCE);
  for (int feature = get_local_id(0); feature <= features; feature += get_local_size(0)) {
    if (feature < features && members > 0) {
      // A division of floats would not be exact on every device.
      centres[cluster * features + feature] =
          ldexp((float)(cluster_sums[feature] / members), -ilogb(scales[feature]));
    }
    cluster_sums[feature] = 0;
  }
}
