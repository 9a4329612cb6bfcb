// The kernels between the two passes over the wide layer. They take no parameters, so they are
// built once.

// Each work-group adds a block of rows into one.
__kernel void add_rows(__global const float* restrict sums, __global float* restrict fewer_sums,
                       __local float* shares, int rows, int block) {
  const int unit = get_local_id(0);
  const int first = get_group_id(0) * block;
  float sum = 0;
  for (int row = first + get_local_id(1); row < min(first + block, rows);
       row += get_local_size(1)) {
    sum += sums[row * HIDDEN + unit];
  }
  shares[get_local_id(1) * HIDDEN + unit] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(1) == 0) {
    for (int item = 1; item < get_local_size(1); ++item) {
      sum += shares[item * HIDDEN + unit];
    }
    fewer_sums[get_group_id(0) * HIDDEN + unit] = sum;
  }
}

float sigmoid(float x) { return 1 / (1 + exp(-x)); }

// Finishes the forward pass, finds the hidden units' deltas and adjusts the output's weights. One
// work-group has an item for each of those weights, and the last is the bias.
__kernel void turn_back(__global const float* restrict sums, __global float* restrict hidden,
                        __global float* restrict deltas, __global float* restrict weights,
                        __global float* restrict changes) {
  __local float terms[HIDDEN + 1];
  const int unit = get_local_id(0);
  const float activity = unit < HIDDEN ? sigmoid(sums[unit]) : 1;
  const float weight = weights[unit];
  terms[unit] = activity * weight;
  barrier(CLK_LOCAL_MEM_FENCE);
  float received = 0;
  for (int term = 0; term <= HIDDEN; ++term) {
    received += terms[term];
  }
  const float output = sigmoid(received);
  const float output_delta = output * (1 - output) * (TARGET - output);
  if (unit < HIDDEN) {
    hidden[unit] = activity;
    deltas[unit] = activity * (1 - activity) * weight * output_delta;
  }
  changes[unit] = RATE * output_delta * activity + MOMENTUM * changes[unit];
  weights[unit] = weight + changes[unit];
}
