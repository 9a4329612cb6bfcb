// The narrow parts of a step whose pivots start at `first`. A work-group has BLOCK items.

#define KERNEL __kernel __attribute__((reqd_work_group_size(BLOCK, 1, 1))) void

// Factors the corner, which the matrix's end may cut short. Each item eliminates in one row.
KERNEL factor_corner(__global float* matrix, int order, int first) {
  // The extra column puts the items' rows in different banks.
  __local float corner[BLOCK][BLOCK + 1];
  const int item = get_local_id(0);
  const int size = min(order - first, BLOCK);
  __global float* origin = matrix + first * order + first;
  if (item < size) {
#pragma unroll 8
    for (int row = 0; row < size; ++row) {
      corner[row][item] = origin[row * order + item];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int pivot = 0; pivot < size - 1; ++pivot) {
    if (item > pivot && item < size) {
      const float multiplier = corner[item][pivot] / corner[pivot][pivot];
      corner[item][pivot] = multiplier;
      for (int column = pivot + 1; column < size; ++column) {
        corner[item][column] = fma(-multiplier, corner[pivot][column], corner[item][column]);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (item < size) {
    for (int row = 0; row < size; ++row) {
      origin[row * order + item] = corner[row][item];
    }
  }
}

// Solves one block of U, to the right of the corner, or one of L, below it. L's blocks are
// transposed in local memory, so that either way each item solves one column.
KERNEL solve_perimeter(__global float* matrix, int order, int first) {
  __local float corner[BLOCK][BLOCK + 1];
  __local float panel[BLOCK][BLOCK + 1];
  const int item = get_local_id(0);
  const bool is_lower = get_group_id(1) == 1;
  const int start = first + (1 + (int)get_group_id(0)) * BLOCK;
  const int top = is_lower ? start : first;
  const int column = (is_lower ? first : start) + item;
#define OWN(array, i) array[is_lower ? item : (i)][is_lower ? (i) : item]

#pragma unroll 8
  for (int i = 0; i < BLOCK; ++i) {
    OWN(corner, i) = matrix[(first + i) * order + first + item];
    OWN(panel, i) = top + i < order && column < order ? matrix[(top + i) * order + column] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < BLOCK; ++i) {
    float entry = panel[i][item];
    for (int pivot = 0; pivot < i; ++pivot) {
      entry = fma(-corner[i][pivot], panel[pivot][item], entry);
    }
    panel[i][item] = is_lower ? entry / corner[i][i] : entry;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < BLOCK; ++i) {
    if (top + i < order && column < order) {
      matrix[(top + i) * order + column] = OWN(panel, i);
    }
  }
}
