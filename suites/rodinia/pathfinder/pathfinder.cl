// Extends the cheapest paths by `steps` rows of the wall, from `first_row` on. A work-group covers
// a tile of vectors. Each step spoils one more column at its ends, so tiles overlap by `rim`.

#define VECTORS (group_size * vectors_per_item)

#if adjacent_vectors
#define SLOT ((int)get_local_id(0) * vectors_per_item + i)
#else
#define SLOT (i * group_size + (int)get_local_id(0))
#endif

// Few vectors stay in registers. Many are for a CPU, which is better off with a loop.
#if vectors_per_item <= 8
#define FOR_EACH_VECTOR _Pragma("unroll") for (int i = 0; i < vectors_per_item; ++i)
#else
#define FOR_EACH_VECTOR _Pragma("unroll 1") for (int i = 0; i < vectors_per_item; ++i)
#endif

intn cheapest(int west, intn own, int east) {
  return min(own, min(PREPEND(int, west, own), APPEND(int, own, east)));
}

#if local_copies == 0

__kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void descend(
    __global const int* restrict wall, __global const int* restrict before,
    __global int* restrict after, int columns, int first_row, int steps, int rim) {
  FOR_EACH_VECTOR {
    const int left = ((int)get_group_id(0) * VECTORS + SLOT) * vector_width;
    if (left < columns) {
      STORE(int, after + left,
            LOAD(int, wall + first_row * columns + left) +
                cheapest(before[max(left - 1, 0)], LOAD(int, before + left),
                         before[min(left + vector_width, columns - 1)]));
    }
  }
}

#else

// Costs stay with their items, which pass only the ends of each vector through local memory.
#define ENDS (vector_width > 1 ? 2 : 1)

__kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void descend(
    __global const int* restrict wall, __global const int* restrict before,
    __global int* restrict after, int columns, int first_row, int steps, int rim) {
  __local int ends[local_copies][ENDS][VECTORS];
  const int origin = (int)get_group_id(0) * (VECTORS * vector_width - 2 * rim) - rim;
#define LEFT (origin + SLOT * vector_width)
#define IS_ON_WALL (LEFT >= 0 && LEFT < columns)

  // No path leads through a column beside the wall.
  IntLanes costs[vectors_per_item];
  FOR_EACH_VECTOR { costs[i].all = IS_ON_WALL ? LOAD(int, before + LEFT) : (intn)INT_MAX; }

  for (int step = 0; step < steps; ++step) {
    __local int* firsts = ends[step % local_copies][0];
    __local int* lasts = ends[step % local_copies][ENDS - 1];
    FOR_EACH_VECTOR {
      firsts[SLOT] = costs[i].lane[0];
      lasts[SLOT] = costs[i].lane[vector_width - 1];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    __global const int* row = wall + (first_row + step) * columns;
    FOR_EACH_VECTOR {
      // Loads that no branch guards are in flight together.
      const intn toll = LOAD(int, row + clamp(LEFT, 0, columns - vector_width));
      const intn least =
          cheapest(lasts[max(SLOT - 1, 0)], costs[i].all, firsts[min(SLOT + 1, VECTORS - 1)]);
      costs[i].all = IS_ON_WALL ? toll + least : (intn)INT_MAX;
    }
#if local_copies == 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
  }

  FOR_EACH_VECTOR {
    if (LEFT >= origin + rim && LEFT < min(origin + VECTORS * vector_width - rim, columns)) {
      STORE(int, after + LEFT, costs[i].all);
    }
  }
}

#endif
