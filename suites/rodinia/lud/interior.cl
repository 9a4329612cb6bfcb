// Takes the product of the perimeter's two panels from all that lies beyond them. A work-group
// covers one tile, and keeps its entries in registers.

#define VECTORS_X (group_x * cells_x)
#define TILE_Y (group_y * cells_y)

// The items take turns along each axis.
#define FOR_EACH_CELL                                                                    \
  _Pragma("unroll") for (int j = 0, y = get_local_id(1); j < cells_y; ++j, y += group_y) \
      _Pragma("unroll") for (int i = 0, x = get_local_id(0); i < cells_x; ++i, x += group_x)

// Past the matrix's end, the panels' last entries stand in.
#define GLOBAL_LOWER(y, pivot) matrix[min(top + (y), order - 1) * order + first + (pivot)]
#define GLOBAL_UPPER(pivot, x) \
  LOAD(float,                  \
       matrix + (first + (pivot)) * order + min(left + (x)*vector_width, order - vector_width))

__kernel __attribute__((reqd_work_group_size(group_x, group_y, 1))) void update_interior(
    __global float* matrix, int order, int first) {
  const int top = first + block + (int)get_group_id(1) * TILE_Y;
  const int left = first + block + (int)get_group_id(0) * VECTORS_X * vector_width;
#define IS_INSIDE (top + y < order && left + x * vector_width < order)
#define ENTRY (matrix + (top + y) * order + left + x * vector_width)

#if local_panels
  __local float lower[TILE_Y][block] __attribute__((aligned(16)));
  __local floatn upper[block][VECTORS_X];
  const int item = get_local_id(1) * group_x + get_local_id(0);
  for (int at = item; at < TILE_Y * block; at += group_x * group_y) {
    lower[at / block][at % block] = GLOBAL_LOWER(at / block, at % block);
  }
  for (int at = item; at < block * VECTORS_X; at += group_x * group_y) {
    upper[at / VECTORS_X][at % VECTORS_X] = GLOBAL_UPPER(at / VECTORS_X, at % VECTORS_X);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#define LOWER(y, pivot) lower[y][pivot]
#define UPPER(pivot, x) upper[pivot][x]
#else
#define LOWER GLOBAL_LOWER
#define UPPER GLOBAL_UPPER
#endif

  floatn entries[cells_y][cells_x];
  FOR_EACH_CELL { entries[j][i] = IS_INSIDE ? LOAD(float, ENTRY) : (floatn)0; }
#pragma unroll unrolled_pivots
  for (int pivot = 0; pivot < block; ++pivot) {
    FOR_EACH_CELL {
      entries[j][i] = fma((floatn)(-LOWER(y, pivot)), UPPER(pivot, x), entries[j][i]);
    }
  }
  FOR_EACH_CELL {
    if (IS_INSIDE) {
      STORE(float, ENTRY, entries[j][i]);
    }
  }
}
