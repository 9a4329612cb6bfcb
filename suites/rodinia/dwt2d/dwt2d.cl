// One level of the transform. The dimensions are columns, colour planes and rows. A work-item
// slides down its columns and lifts them, and then each row that comes out is lifted along itself.

#define PLANES 3

// Every buffer of planes has the whole picture's shape. A level fills a corner of it.
typedef struct {
  int rows;
  int columns;
  int pitch;
  int plane_size;
} Level;

int level_shifted(uchar sample) { return sample - 128; }

#if FROM_PIXELS
typedef uchar Sample;
#define SAMPLE(at) level_shifted(source[(at)*PLANES + plane])
#else
typedef int Sample;
#define SAMPLE(at) source[plane * level.plane_size + (at)]
#endif

// The two lifting steps. A shift rounds down, as JPEG 2000 does.
int high_of(int before, int odd, int after) { return odd - ((before + after) >> 1); }
int low_of(int high_before, int even, int high_after) {
  return even + ((high_before + high_after + 2) >> 2);
}

// Reflects about the first and the last sample. Past one reflection, the value is not needed.
int mirrored(int index, int length) {
  const int distance = max(index, -index);
  return max(min(distance, 2 * (length - 1) - distance), 0);
}

// Lifting a pair of columns takes the two before it and the one after.
#define RIM 3
#define FOR_EACH_COLUMN _Pragma("unroll") for (int i = 0; i < SPAN; ++i)

#if local_window
// The items take turns at the columns of a window, and exchange them through local memory.
#define WIDTH (2 * group_size * pairs_x + RIM)
#define SPAN ((WIDTH + group_size - 1) / group_size)
#define STRIDE group_size
#else
// An item has adjacent columns, and lifts their rim again for itself.
#define SPAN (2 * pairs_x + RIM)
#define STRIDE 1
#endif

__attribute__((always_inline)) void load_row(__global const Sample* restrict source, Level level,
                                             int row, int first_column, int* samples) {
  const int plane = get_group_id(1);
  const int start = mirrored(row, level.rows) * level.pitch;
#if !local_window
  // Adjacent loads, of which a CPU makes vectors.
  if (first_column >= 0 && first_column + SPAN <= level.columns) {
    FOR_EACH_COLUMN { samples[i] = SAMPLE(start + first_column + i); }
    return;
  }
#endif
  FOR_EACH_COLUMN {
    samples[i] = SAMPLE(start + mirrored(first_column + i * STRIDE, level.columns));
  }
}

// Where a row's two halves go. Even rows are low-pass, and their low half is the next level's
// input.
typedef struct {
  __global int* low;
  __global int* high;
} Halves;

Halves halves_of(__global int* low_low, __global int* bands, Level level, int row) {
  const int start = (int)get_group_id(1) * level.plane_size +
                    (row / 2 + row % 2 * ((level.rows + 1) / 2)) * level.pitch;
  return (Halves){(row % 2 == 0 ? low_low : bands) + start,
                  bands + start + (level.columns + 1) / 2};
}

// `line` has the pair's rim before it, so the pair itself is at x + 2 and x + 3.
#define HIGH(line, x) high_of(line[(x) + 2], line[(x) + 3], line[(x) + 4])
#define LOW(line, x) low_of(HIGH(line, (x)-2), line[(x) + 2], HIGH(line, x))

#define STORE_PAIR(halves, pair, line, x) \
  if (2 * (pair) < level.columns) {       \
    halves.low[pair] = LOW(line, x);      \
  }                                       \
  if (2 * (pair) + 1 < level.columns) {   \
    halves.high[pair] = HIGH(line, x);    \
  }

#define FOR_EACH_PAIR _Pragma("unroll") for (int i = 0; i < pairs_x; ++i)

#if !local_window
__attribute__((always_inline)) void store_row(Halves halves, Level level, int first_pair,
                                              const int* line) {
  if (2 * (first_pair + pairs_x) <= level.columns) {
    FOR_EACH_PAIR { halves.low[first_pair + i] = LOW(line, 2 * i); }
    FOR_EACH_PAIR { halves.high[first_pair + i] = HIGH(line, 2 * i); }
  } else {
    FOR_EACH_PAIR { STORE_PAIR(halves, first_pair + i, line, 2 * i) }
  }
}
#endif

__kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void transform(
    __global const Sample* restrict source, __global int* low_low, __global int* bands, Level level,
    int slides) {
#if local_window
  __local int window[2 * pairs_y][WIDTH];
  const int item = get_local_id(0);
  const int first_pair = (int)get_group_id(0) * group_size * pairs_x;
  const int first_column = 2 * first_pair - 2 + item;
#else
  const int first_pair = (int)get_global_id(0) * pairs_x;
  const int first_column = 2 * first_pair - 2;
  if (2 * first_pair >= level.columns) {
    return;
  }
#endif
  const int begin_row = (int)get_group_id(2) * slides * 2 * pairs_y;
  const int end_row = min(begin_row + slides * 2 * pairs_y, level.rows);

  // What a column carries down: its next even sample, and the high-pass value before that.
  int even[SPAN];
  int high[SPAN];
  int odd[SPAN];
  int other_even[SPAN];
  load_row(source, level, begin_row - 2, first_column, other_even);
  load_row(source, level, begin_row - 1, first_column, odd);
  load_row(source, level, begin_row, first_column, even);
  FOR_EACH_COLUMN { high[i] = high_of(other_even[i], odd[i], even[i]); }

  for (int top = begin_row; top < end_row; top += 2 * pairs_y) {
#pragma unroll
    for (int y = 0; y < 2 * pairs_y; y += 2) {
      load_row(source, level, top + y + 1, first_column, odd);
      load_row(source, level, top + y + 2, first_column, other_even);
      int low[SPAN];
      FOR_EACH_COLUMN {
        const int high_after = high_of(even[i], odd[i], other_even[i]);
        low[i] = low_of(high[i], even[i], high_after);
        high[i] = high_after;
        even[i] = other_even[i];
      }
#if local_window
      FOR_EACH_COLUMN {
        if (item + i * STRIDE < WIDTH) {
          window[y][item + i * STRIDE] = low[i];
          window[y + 1][item + i * STRIDE] = high[i];
        }
      }
#else
      if (top + y < end_row) {
        store_row(halves_of(low_low, bands, level, top + y), level, first_pair, low);
      }
      if (top + y + 1 < end_row) {
        store_row(halves_of(low_low, bands, level, top + y + 1), level, first_pair, high);
      }
#endif
    }
#if local_window
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = 0; y < min(2 * pairs_y, end_row - top); ++y) {
      const Halves halves = halves_of(low_low, bands, level, top + y);
      FOR_EACH_PAIR {
        const int pair = item + i * group_size;
        STORE_PAIR(halves, first_pair + pair, window[y], 2 * pair)
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
  }
}

__kernel void split_planes(__global const uchar* restrict pixels, __global int* restrict planes,
                           int count) {
  const int pixel = get_global_id(0);
  if (pixel < count) {
    for (int plane = 0; plane < PLANES; ++plane) {
      planes[plane * count + pixel] = level_shifted(pixels[pixel * PLANES + plane]);
    }
  }
}
