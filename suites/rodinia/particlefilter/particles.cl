// The kernels that have work for each particle. A tile is the particles of one work-group.
//
// Positions and weights are in fixed point, so every device draws the same particles. A position
// counts 1 / PIXEL of a pixel.

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define TILE (group_size * particles_per_item)
#define KERNEL __kernel __attribute__((reqd_work_group_size(group_size, 1, 1)))

DEFINE_GROUP_REDUCTION(most_in_group, int, max)
DEFINE_GROUP_REDUCTION(sum_in_group, ulong2, PLUS)
DEFINE_GROUP_SCAN(sum_before_item, uint)

// The sum of the pixels that are nearer than REACH + 1 to `middle`.
int disc_sum(__global const uchar* restrict middle, __global const int* restrict offsets,
             int side) {
  int sum = 0;
#if unroll_disc
#pragma unroll
  for (int y = -REACH; y <= REACH; ++y) {
#pragma unroll
    for (int x = -REACH; x <= REACH; ++x) {
      if (x * x + y * y < (REACH + 1) * (REACH + 1)) {
        sum += middle[y * side + x];
      }
    }
  }
#else
#pragma unroll 1
  for (int i = 0; i < DISC_PIXELS; ++i) {
    sum += middle[offsets[i]];
  }
#endif
  return sum;
}

// With more particles than pixels, it is less work to sum a disc around every pixel.
__kernel void sum_all_discs(__global const uchar* restrict video,
                            __global const int* restrict offsets, __global int* restrict disc_sums,
                            int side, int frame) {
  const int x = REACH + get_global_id(0);
  const int y = REACH + get_global_id(1);
  if (x < side - REACH) {
    disc_sums[y * side + x] = disc_sum(video + (frame * side + y) * side + x, offsets, side);
  }
}

int draw_normal(uint* state, __global const int* restrict normals) {
  *state = *state * 1103515245 + 12345;
  return normals[*state >> (32 - NORMAL_BITS)];
}

// Moves each particle, and finds how bright its disc is, and the brightest of all.
KERNEL void move(__global int2* restrict positions, __global uint* restrict states,
                 __global const int* restrict normals, __global const uchar* restrict video,
                 __global const int* restrict offsets, __global const int* restrict disc_sums,
                 __global int* restrict brightness, __global int* peaks, int particles, int side,
                 int frame) {
  __local int scratch[group_size];
  int peak = 0;
  for (int turn = 0; turn < particles_per_item; ++turn) {
    const int particle = get_group_id(0) * TILE + turn * group_size + get_local_id(0);
    if (particle < particles) {
      uint state = states[particle];
      int2 position = positions[particle];
      position.x += DRIFT_X * PIXEL + SPREAD_X * draw_normal(&state, normals);
      position.y += DRIFT_Y * PIXEL + SPREAD_Y * draw_normal(&state, normals);
      position = clamp(position, (int2)(REACH * PIXEL), (int2)((side - 1 - REACH) * PIXEL));
      const int2 nearest = (position + PIXEL / 2) / PIXEL;
      const int pixel = nearest.y * side + nearest.x;
      const int sum = map_discs ? disc_sums[pixel]
                                : disc_sum(video + frame * side * side + pixel, offsets, side);
      states[particle] = state;
      positions[particle] = position;
      brightness[particle] = sum;
      peak = max(peak, sum);
    }
  }
  peak = most_in_group(peak, scratch, group_size);
  if (get_local_id(0) == 0) {
    atomic_max(&peaks[frame], peak);
  }
}

// Gives each particle the sum of its tile's weights up to its own, and each tile their total. Adds
// the weighted positions to the frame's two moments.
KERNEL void weigh(__global const int2* restrict positions, __global const int* restrict brightness,
                  __global const int* restrict peaks, __global const uint* restrict weights,
                  __global uint* restrict cumulative, __global ulong* restrict tile_weights,
                  __global ulong* moments, int particles, int frame) {
  __local uint scratch[group_size];
  __local ulong2 moment_scratch[group_size];
  const int item = get_local_id(0);
  const int first = get_group_id(0) * TILE + item * particles_per_item;
  const int end = min(first + particles_per_item, particles);
  const int peak = peaks[frame];
#define WEIGHT(particle) weights[min(peak - brightness[particle], WEIGHTS - 1)]
  uint own = 0;
  ulong2 moment = 0;
  for (int particle = first; particle < end; ++particle) {
    const uint weight = WEIGHT(particle);
    if (weight > 0) {
      own += weight;
      moment += convert_ulong2(positions[particle]) * (ulong)weight;
    }
  }
  moment = sum_in_group(moment, moment_scratch, group_size);

  uint sum = sum_before_item(own, scratch, group_size);
  for (int particle = first; particle < end; ++particle) {
    sum += own > 0 ? WEIGHT(particle) : 0;
    cumulative[particle] = sum;
  }
  if (item == group_size - 1) {
    tile_weights[get_group_id(0)] = sum;
    atom_add(&moments[2 * frame], moment.x);
    atom_add(&moments[2 * frame + 1], moment.y);
  }
}

// Defines a function that returns the first place in [begin, end) whose sum is above `mark`.
#define DEFINE_FIRST_ABOVE(name, type)                                 \
  int name(__global const type* sums, int begin, int end, type mark) { \
    while (end - begin > 1) {                                          \
      const int middle = (begin + end) / 2;                            \
      const bool above = sums[middle - 1] > mark;                      \
      begin = above ? begin : middle;                                  \
      end = above ? middle : end;                                      \
    }                                                                  \
    return begin;                                                      \
  }
DEFINE_FIRST_ABOVE(find_tile, ulong)
DEFINE_FIRST_ABOVE(find_particle, uint)

// Puts evenly spaced marks along all the weights, and gives each the particle that it falls on.
// `tile_weights` now has the weight before each tile, and then the total.
KERNEL void resample(__global const int2* restrict positions,
                     __global const uint* restrict cumulative,
                     __global const ulong* restrict tile_weights,
                     __global const ulong* restrict spacing, __global int2* restrict drawn,
                     int particles) {
  const int tiles = get_num_groups(0);
  int tile = 0;
  int parent = 0;
  // Marks rise. Those below these ends fall on the same tile, or parent, as the one before.
  ulong tile_end = 0;
  ulong parent_end = 0;
  for (int turn = 0; turn < particles_per_item; ++turn) {
    const int item = get_local_id(0);
    const int particle = get_group_id(0) * TILE + (adjacent_marks ? item * particles_per_item + turn
                                                                  : turn * group_size + item);
    if (particle < particles) {
      const ulong mark = (particle * spacing[0] + spacing[1]) >> MARK_BITS;
      if (resume_search == 0 || mark >= tile_end) {
        tile = find_tile(tile_weights + 1, 0, tiles, mark);
        tile_end = tile_weights[tile + 1];
      }
      if (resume_search == 0 || mark >= parent_end) {
        parent = find_particle(cumulative, tile * TILE, min((tile + 1) * TILE, particles),
                               mark - tile_weights[tile]);
        parent_end = tile_weights[tile] + cumulative[parent];
      }
      drawn[particle] = positions[parent];
    }
  }
}
