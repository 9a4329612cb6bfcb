// The passes over an image. Each covers rows [begin_row, end_row) in strips, which are one vector
// wide and cells_y rows high.

typedef struct {
  int rows;
  int columns;
  int begin_row;
  int end_row;
} Grid;

#define KERNEL __kernel __attribute__((reqd_work_group_size(group_x, group_y, 1))) void

// The items take turns along a row.
#define FOR_EACH_STRIP                                                                         \
  for (int i = 0, top = grid.begin_row + (int)get_global_id(1) * cells_y,                      \
           left = (int)(get_group_id(0) * cells_x * group_x + get_local_id(0)) * vector_width; \
       i < cells_x && left < grid.columns && top < grid.end_row;                               \
       ++i, left += group_x * vector_width)
#define FOR_EACH_ROW _Pragma("unroll") for (int j = 0; j < cells_y; ++j)

// The nearest row of the image stands in for one outside it.
int index_of(Grid grid, int row, int left) {
  return clamp(row, 0, grid.rows - 1) * grid.columns + left;
}

// One row of a strip, and the pixels beside it.
typedef struct {
  float west;
  FloatLanes own;
  float east;
  float far_east;
} Line;

Line line_of(__global const float* restrict plane, Grid grid, int row, int left) {
  __global const float* start = plane + index_of(grid, row, 0);
  return (Line){start[max(left - 1, 0)],
                {LOAD(float, start + left)},
                start[min(left + vector_width, grid.columns - 1)],
                start[min(left + vector_width + 1, grid.columns - 1)]};
}

// From each pixel to its neighbours.
typedef struct {
  floatn north;
  floatn south;
  floatn west;
  floatn east;
} Differences;

Differences differences_of(Line north, Line line, Line south) {
  const floatn own = line.own.all;
  return (Differences){north.own.all - own, south.own.all - own,
                       PREPEND(float, line.west, own) - own, APPEND(float, own, line.east) - own};
}

// Intensities are summed as their excess over this one, so that the variance does not cancel.
#define MIDDLE 1.7f

typedef struct {
  FloatLanes excess;
  FloatLanes squares;
} Sums;

Sums no_sums(void) { return (Sums){{(floatn)0}, {(floatn)0}}; }

void add_to(Sums* sums, floatn intensity) {
  const floatn excess = intensity - MIDDLE;
  sums->excess.all += excess;
  sums->squares.all += excess * excess;
}

DEFINE_GROUP_REDUCTION(group_sum, float2, PLUS)

void store_group_sums(Sums sums, __local float2* scratch, __global float2* partial_sums) {
  float2 own = 0;
#pragma unroll
  for (int lane = 0; lane < vector_width; ++lane) {
    own += (float2)(sums.excess.lane[lane], sums.squares.lane[lane]);
  }
  const float2 total = group_sum(own, scratch, group_x * group_y);
  if (get_local_id(0) == 0 && get_local_id(1) == 0) {
    partial_sums[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = total;
  }
}

// The variance of the whole image over its squared mean.
float speckle_of(float2 totals, float per_pixel) {
  const float2 means = totals * per_pixel;
  return max(means.y - means.x * means.x, 0.0f) / ((MIDDLE + means.x) * (MIDDLE + means.x));
}

// The diffusion coefficient, rearranged to need one division. That is never negative, and is a NaN
// only where all differences are zero.
#define DEFINE_COEFFICIENT(name, type)                                                             \
  type name(type own, type north, type south, type west, type east, float speckle) {               \
    const type sum = north + south + west + east;                                                  \
    const type squares = north * north + south * south + west * west + east * east;                \
    const type mean = own + 0.25f * sum;                                                           \
    const type ratio = speckle * (1 + speckle) * (mean * mean) /                                   \
                       (speckle * speckle * (mean * mean) + 0.5f * squares - 0.0625f * sum * sum); \
    return ratio < 1 ? ratio : (type)1;                                                            \
  }
DEFINE_COEFFICIENT(coefficient, float)
DEFINE_COEFFICIENT(coefficients, floatn)

floatn coefficients_of(Line north, Line line, Line south, float speckle) {
  const Differences to = differences_of(north, line, south);
  return coefficients(line.own.all, to.north, to.south, to.west, to.east, speckle);
}

float east_coefficient_of(Line north, Line line, Line south, float speckle) {
  const float own = line.east;
  return coefficient(own, north.east - own, south.east - own, line.own.lane[vector_width - 1] - own,
                     line.far_east - own, speckle);
}

KERNEL extract(Grid grid, __global const float* restrict grey, __global float* restrict image,
               __global float2* restrict partial_sums) {
  Sums sums = no_sums();
  FOR_EACH_STRIP {
    floatn strip[cells_y];
    FOR_EACH_ROW {
      strip[j] = exp(LOAD(float, grey + index_of(grid, top + j, left)) * (1.0f / 255));
    }
    FOR_EACH_ROW {
      if (top + j < grid.end_row) {
        STORE(float, image + index_of(grid, top + j, left), strip[j]);
        add_to(&sums, strip[j]);
      }
    }
  }
#if fuse_sums
  __local float2 scratch[group_x * group_y];
  store_group_sums(sums, scratch, partial_sums);
#endif
}

KERNEL sum_up(Grid grid, __global const float* restrict image,
              __global float2* restrict partial_sums) {
  __local float2 scratch[group_x * group_y];
  Sums sums = no_sums();
  FOR_EACH_STRIP FOR_EACH_ROW {
    if (top + j < grid.end_row) {
      add_to(&sums, LOAD(float, image + index_of(grid, top + j, left)));
    }
  }
  store_group_sums(sums, scratch, partial_sums);
}

KERNEL store_planes(Grid grid, __global const float* restrict image,
                    __global const float2* restrict totals, float per_pixel,
                    __global float* restrict stored, __global float* restrict north,
                    __global float* restrict south, __global float* restrict west,
                    __global float* restrict east) {
  const float speckle = speckle_of(*totals, per_pixel);
  FOR_EACH_STRIP {
    Line lines[cells_y + 2];
#pragma unroll
    for (int j = 0; j < cells_y + 2; ++j) {
      lines[j] = line_of(image, grid, top + j - 1, left);
    }
    FOR_EACH_ROW {
      if (top + j < grid.end_row) {
        const int at = index_of(grid, top + j, left);
        STORE(float, stored + at, coefficients_of(lines[j], lines[j + 1], lines[j + 2], speckle));
#if stored_planes == 5
        const Differences to = differences_of(lines[j], lines[j + 1], lines[j + 2]);
        STORE(float, north + at, to.north);
        STORE(float, south + at, to.south);
        STORE(float, west + at, to.west);
        STORE(float, east + at, to.east);
#endif
      }
    }
  }
}

// A coefficient past the image's edge is multiplied by a difference of zero, so any will do.
KERNEL diffuse(Grid grid, __global const float* restrict image,
               __global const float2* restrict totals, float per_pixel,
               __global const float* restrict stored, __global const float* restrict north,
               __global const float* restrict south, __global const float* restrict west,
               __global const float* restrict east, float rate, __global float* restrict next_image,
               __global float2* restrict partial_sums) {
  const float speckle = speckle_of(*totals, per_pixel);
  Sums sums = no_sums();
  FOR_EACH_STRIP {
    // From the row before the strip to the second after it.
    Line lines[cells_y + 3];
#pragma unroll
    for (int j = 0; j < cells_y + 3; ++j) {
      lines[j] = line_of(image, grid, top + j - 1, left);
    }
    floatn own[cells_y + 1];
    float beside[cells_y + 1];
#pragma unroll
    for (int j = 0; j < cells_y + 1; ++j) {
#if stored_planes == 0
      own[j] = coefficients_of(lines[j], lines[j + 1], lines[j + 2], speckle);
      beside[j] = east_coefficient_of(lines[j], lines[j + 1], lines[j + 2], speckle);
#else
      const Line line = line_of(stored, grid, top + j, left);
      own[j] = line.own.all;
      beside[j] = line.east;
#endif
    }
    FOR_EACH_ROW {
      const int at = index_of(grid, top + j, left);
#if stored_planes == 5
      const Differences to = {LOAD(float, north + at), LOAD(float, south + at),
                              LOAD(float, west + at), LOAD(float, east + at)};
#else
      const Differences to = differences_of(lines[j], lines[j + 1], lines[j + 2]);
#endif
      const floatn diffused =
          lines[j + 1].own.all + rate * (own[j] * (to.north + to.west) + own[j + 1] * to.south +
                                         APPEND(float, own[j], beside[j]) * to.east);
      if (top + j < grid.end_row) {
        STORE(float, next_image + at, diffused);
        add_to(&sums, diffused);
      }
    }
  }
#if fuse_sums
  __local float2 scratch[group_x * group_y];
  store_group_sums(sums, scratch, partial_sums);
#endif
}

KERNEL compress(Grid grid, __global const float* restrict image, __global float* restrict grey) {
  FOR_EACH_STRIP {
    floatn strip[cells_y];
    FOR_EACH_ROW { strip[j] = LOAD(float, image + index_of(grid, top + j, left)); }
    FOR_EACH_ROW {
      if (top + j < grid.end_row) {
        STORE(float, grey + index_of(grid, top + j, left), 255 * log(strip[j]));
      }
    }
  }
}
