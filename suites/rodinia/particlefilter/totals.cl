// The kernels that work on a frame's totals. They take no parameters, so they are built once.

DEFINE_SCAN_KERNEL(accumulate, ulong)

// Estimates where the object is, and sets the distance between the marks and the first of them.
// `phase` is that first mark as a fraction of the distance. All three have MARK_BITS of fraction.
__kernel void conclude(__global const ulong* restrict tile_weights,
                       __global const ulong* restrict moments, __global float* restrict track,
                       __global ulong* restrict spacing, int tiles, int particles, int frame,
                       int phase) {
  const ulong total = tile_weights[tiles];
  for (int axis = 0; axis < 2; ++axis) {
    track[2 * frame + axis] = (float)(moments[2 * frame + axis] / total) * (1.0f / PIXEL);
  }
  spacing[0] = (total << MARK_BITS) / particles;
  spacing[1] = spacing[0] * phase >> MARK_BITS;
}
