// Where products go. If K is split, each share of it fills a plane of `partials`, and the planes
// are then added in order, so the result does not depend on how groups were scheduled.

#ifdef __OPENCL_VERSION__
#define INLINE static inline __attribute__((always_inline))
#define KERNEL(items) __kernel __attribute__((reqd_work_group_size(items, 1, 1))) void
#define make_float4(x, y, z, w) ((float4)(x, y, z, w))
#endif

#define UNROLL _Pragma("unroll")
#define ZERO4 make_float4(0.0f, 0.0f, 0.0f, 0.0f)

// A plane's rows are padded to whole vectors.
INLINE int plane_stride(int n) { return (n + 3) & ~3; }

// Stores the lanes of `value` that fall inside C.
INLINE void store_vector(__global float* c, int n, int row, int column, float4 value) {
  __global float* to = c + row * n + column;
  if (n % 4 == 0) {
    *(__global float4*)to = value;
    return;
  }
  const float lanes[4] = {value.x, value.y, value.z, value.w};
  UNROLL for (int lane = 0; lane < 4; ++lane) {
    if (column + lane < n) {
      to[lane] = lanes[lane];
    }
  }
}

KERNEL(SUM_ITEMS)
sum_planes(const __global float4* restrict partials, __global float* restrict c, int first_row,
           int m, int n, int planes) {
  const int across = plane_stride(n) / 4;
  const int vector = get_group_id(0) * SUM_ITEMS + get_local_id(0);
  if (vector >= m * across) {
    return;
  }
  float4 sum = ZERO4;
#pragma unroll 16
  for (int plane = 0; plane < planes; ++plane) {
    sum += partials[plane * m * across + vector];
  }
  store_vector(c, n, first_row + vector / across, vector % across * 4, sum);
}
