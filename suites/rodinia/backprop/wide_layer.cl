// The kernels of the layer between the inputs and the hidden units. Its matrices have a row for
// each input. The first dimension of a work-group covers a row, vector_width units to an item.

#define ITEMS_PER_ROW (HIDDEN / vector_width)

// The row that an item takes at its `turn` of `turns`.
int row_at(int turn, int turns) {
  const int items = get_local_size(1);
  const int item = get_local_id(1);
  return (int)get_group_id(0) * items * turns +
         (adjacent_rows ? item * turns + turn : turn * items + item);
}

// Gives each work-group's share of what the hidden units receive a row in `sums`.
__kernel __attribute__((reqd_work_group_size(ITEMS_PER_ROW, forward_items, 1))) void feed_forward(
    __global const float* restrict inputs, __global const floatn* restrict weights,
    __global floatn* restrict sums, int rows) {
  __local floatn shares[forward_items][ITEMS_PER_ROW];
  const int column = get_local_id(0);
  const int item = get_local_id(1);
  floatn sum = 0;
  UNROLLED_LOOP(unroll_rows, turn, 0, forward_rows, {
    // With no branch around them, the loads of several turns can be under way together.
    const int row = row_at(turn, forward_rows);
    const int loaded = min(row, rows - 1);
    const floatn term = inputs[loaded] * weights[loaded * ITEMS_PER_ROW + column];
    sum += row < rows ? term : 0;
  });
  shares[item][column] = sum;
  for (int left = forward_items; left > 1; left = (left + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < left / 2) {
      shares[item][column] += shares[item + (left + 1) / 2][column];
    }
  }
  if (item == 0) {
    sums[get_group_id(0) * ITEMS_PER_ROW + column] = shares[0][column];
  }
}

__kernel void adjust(__global const float* restrict inputs, __global const floatn* restrict deltas,
                     __global floatn* restrict weights, __global floatn* restrict changes, int rows,
                     int turns) {
  const int column = get_local_id(0);
  const floatn delta = deltas[column];
  for (int turn = 0; turn < turns; ++turn) {
    const int row = row_at(turn, turns);
    if (row < rows) {
      const int at = row * ITEMS_PER_ROW + column;
      const floatn change = RATE * delta * inputs[row] + MOMENTUM * changes[at];
      weights[at] += change;
      changes[at] = change;
    }
  }
}
