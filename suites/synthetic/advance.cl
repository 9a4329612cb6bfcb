// One step of a synthetic kernel. The generator defines the names in capitals, and field.hpp says
// what is computed. An item has one vector of one row.

#define UNROLLED _Pragma("unroll")
#define LOAD_UNALIGNED(p) VECTOR(vload)(0, p)

#define TILE_X (GROUP_X * vector_width + 2 * RADIUS)
#define TILE_Y (GROUP_Y + 2 * RADIUS)

floatn gathered(__global const float* restrict line, IntLanes columns) {
  FloatLanes found;
  UNROLLED for (int lane = 0; lane < vector_width; ++lane) {
    found.lane[lane] = line[columns.lane[lane]];
  }
  return found.all;
}

IntLanes strided_columns(int left, int pitch) {
  IntLanes columns;
  UNROLLED for (int lane = 0; lane < vector_width; ++lane) {
    columns.lane[lane] = MARGIN + (left + lane - MARGIN) * STRIDE % (pitch - 2 * MARGIN);
  }
  return columns;
}

// Paths differ in length, so that no compiler merges them.
floatn along_path(floatn gain, int path) {
  const int rounds = MULTIPLY_ADDS / 4 + path;
  if (rounds == 0) {
    return gain;
  }
  const float keep = 1 - 1.0f / DECAY_ROUNDS;
  const float drift = -(1 + 0.25f * path) / DECAY_ROUNDS;
  floatn first = gain - 0.375f;
  floatn second = gain - 0.125f;
  floatn third = gain + 0.125f;
  floatn fourth = gain + 0.375f;
#pragma unroll 8
  for (int turn = 0; turn < rounds; ++turn) {
    first = first * keep + drift;
    second = second * keep + drift;
    third = third * keep + drift;
    fourth = fourth * keep + drift;
  }
  return 0.25f * ((first + second) + (third + fourth));
}

floatn forcing(__global const float* restrict sources, int pitch, intn paths) {
  floatn gain = 0;
  UNROLLED for (int array = 0; array < ARRAYS; ++array) {
    gain += (array + 1) * 2.0f / (ARRAYS * (ARRAYS + 1)) * LOAD(float, sources + array * pitch);
  }
  floatn force = 0;
  UNROLLED for (int path = 0; path < PATHS; ++path) {
    if (PATHS == 1 || any(paths == path)) {
      const floatn found = along_path(gain, path);
      force = paths == path ? found : force;
    }
  }
  UNROLLED for (int root = 1; root <= ROOTS; ++root) { force += 0.25f / sqrt(gain + (float)root); }
  return force;
}

// The field has `rows` rows here. The other arrays have no halo, and start at its `first_own_row`.
__kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, 1))) void advance(
    __global const float* restrict before, __global float* restrict after,
    __global const float* restrict sources, __global const int* restrict choices, int rows,
    int pitch, int first_own_row, int begin_row, int end_row, float pulse) {
  const int row = begin_row + (int)get_global_id(1);
  const int left = (int)get_global_id(0) * vector_width;
#define LINE(down) (before + clamp(row + (down), 0, rows - 1) * pitch)

#if TILED
  __local float tile[TILE_Y][TILE_X];
  const int item_x = get_local_id(0);
  const int item_y = get_local_id(1);
  const int tile_left = left - item_x * vector_width - RADIUS;
  for (int y = item_y; y < TILE_Y; y += GROUP_Y) {
    for (int x = item_x; x < min(TILE_X, pitch - tile_left); x += GROUP_X) {
      tile[y][x] = LINE(y - item_y - RADIUS)[max(tile_left + x, 0)];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif

  if (row >= end_row || left >= pitch) {
    return;
  }
  if (left < MARGIN || left >= pitch - MARGIN) {
    STORE(float, after + row * pitch + left, LOAD(float, LINE(0) + left));
    return;
  }
  const int own_row = row - first_own_row;
  const intn choice = HAS_CHOICES ? LOAD(int, choices + own_row * pitch + left) : (intn)0;

#if TILED
#define CELL(down, right) \
  LOAD_UNALIGNED(&tile[item_y + RADIUS + (down)][item_x * vector_width + RADIUS + (right)])
#elif STRIDED
  const IntLanes columns = strided_columns(left, pitch);
#define CELL(down, right) gathered(LINE(down), columns)
#elif GATHERED
  const IntLanes columns = {choice / MOST_PATHS};
#define CELL(down, right) gathered(LINE(down), columns)
#else
#define CELL(down, right) \
  ((right) == 0 ? LOAD(float, LINE(down) + left) : LOAD_UNALIGNED(LINE(down) + left + (right)))
#endif

  floatn sum = 0;
#define TAP(down, right, weight) sum += (float)(weight)*CELL(down, right);
  TAPS;
  const floatn force =
      forcing(sources + own_row * ARRAYS * pitch + left, pitch, choice & (MOST_PATHS - 1));
  STORE(float, after + row * pitch + left, sum * (1.0f / TOTAL_WEIGHT) + pulse * force);
}
