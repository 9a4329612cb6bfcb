// Subtracts multiples of the fused_pivots rows from `first` on, from all later rows. It starts at
// the aligned column `left`; what it spoils up to the last pivot's column is needed no more.

#if rows_first
#define COLUMN_AXIS 1
#define ROW_AXIS 0
#else
#define COLUMN_AXIS 0
#define ROW_AXIS 1
#endif

#define FOR_EACH_ROW _Pragma("unroll") for (int j = 0; j < cells_y; ++j)

// An item's strip is one vector wide and cells_y rows high.
__kernel void subtract(__global float* restrict equations, __global const float* restrict upper,
                       __global const float* restrict multipliers, int order, int pitch, int first,
                       int left) {
  const int column = left + (int)get_global_id(COLUMN_AXIS) * vector_width;
  const int top = first + fused_pivots + (int)get_global_id(ROW_AXIS) * cells_y;
  if (column > order || top >= order) {
    return;
  }
  floatn strip[cells_y];
  FOR_EACH_ROW { strip[j] = LOAD(float, equations + min(top + j, order - 1) * pitch + column); }
#pragma unroll
  for (int k = 0; k < fused_pivots; ++k) {
    const floatn pivot_row = LOAD(float, upper + (first + k) * pitch + column);
    FOR_EACH_ROW {
      const float multiplier = multipliers[k * pitch + min(top + j, order - 1)];
      strip[j] = fma((floatn)(-multiplier), pivot_row, strip[j]);
    }
  }
  FOR_EACH_ROW {
    if (top + j < order) {
      STORE(float, equations + (top + j) * pitch + column, strip[j]);
    }
  }
}
