// The narrow kernels. `equations` and `upper` have `order` rows of `pitch` elements, with the
// right-hand side in column `order`.

#define FOR_EACH_PIVOT(k, begin, end) _Pragma("unroll") for (int k = begin; k < end; ++k)

// For the fused_pivots pivots from `first` on, item i finishes column `left` + i of their rows, and
// the multipliers of that row. Each factors the pivots' own corner for itself.
__kernel void prepare(__global const float* restrict equations, __global float* restrict upper,
                      __global float* restrict multipliers, int order, int pitch, int first,
                      int left) {
  const int own = left + (int)get_global_id(0);
  if (own >= pitch) {
    return;
  }
  // What comes of pivots past the last is not stored.
#define PIVOT(k) min(first + (k), order - 1)
  float corner[fused_pivots][fused_pivots];
  float column[fused_pivots];
  float row[fused_pivots];
  FOR_EACH_PIVOT(i, 0, fused_pivots) {
    FOR_EACH_PIVOT(j, 0, fused_pivots) { corner[i][j] = equations[PIVOT(i) * pitch + PIVOT(j)]; }
    column[i] = equations[PIVOT(i) * pitch + own];
    row[i] = equations[min(own, order - 1) * pitch + PIVOT(i)];
  }
  FOR_EACH_PIVOT(k, 0, fused_pivots) {
    row[k] /= corner[k][k];
    FOR_EACH_PIVOT(i, k + 1, fused_pivots) {
      const float multiplier = corner[i][k] / corner[k][k];
      FOR_EACH_PIVOT(j, k + 1, fused_pivots) {
        corner[i][j] = fma(-multiplier, corner[k][j], corner[i][j]);
      }
      column[i] = fma(-multiplier, column[k], column[i]);
      row[i] = fma(-row[k], corner[k][i], row[i]);
    }
    if (first + k < order) {
      upper[(first + k) * pitch + own] = column[k];
      multipliers[k * pitch + own] = row[k];
    }
  }
}

// Finds the unknowns of [first, end), at most `unknowns_per_launch`, and takes them out of the rows
// before. Item i has row i, and each solves for those few unknowns itself.
__kernel void substitute(__global float* restrict upper, __global float* restrict solution,
                         int order, int pitch, int first, int end) {
  const int own = get_global_id(0);
  if (own >= end) {
    return;
  }
  float unknowns[unknowns_per_launch];
  for (int row = end - 1; row >= first; --row) {
    float side = upper[row * pitch + order];
    for (int column = end - 1; column > row; --column) {
      side = fma(-upper[row * pitch + column], unknowns[column - first], side);
    }
    unknowns[row - first] = side / upper[row * pitch + row];
  }
  if (own >= first) {
    solution[own] = unknowns[own - first];
    return;
  }
  float side = upper[own * pitch + order];
  for (int column = end - 1; column >= first; --column) {
    side = fma(-upper[own * pitch + column], unknowns[column - first], side);
  }
  upper[own * pitch + order] = side;
}
