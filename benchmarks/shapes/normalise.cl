// Divides each row of a matrix by its root mean square. `lanes` work-items share a row, so the best
// group depends on whether the rows are long or many.
#if vector == 1
typedef float chunk;
#define SQUARES(v) ((v) * (v))
#elif vector == 2
typedef float2 chunk;
#define SQUARES(v) dot(v, v)
#else
typedef float4 chunk;
#define SQUARES(v) dot(v, v)
#endif

__kernel void normalise(__global const chunk* restrict in, __global chunk* restrict out,
                        __local float* sums, int height, int width) {
  const int lane = get_local_id(0);
  const int stride = get_local_size(0);
  const int row = get_global_id(1);
  const int chunks = row < height ? width / vector : 0;
  in += row * chunks;
  out += row * chunks;
  sums += get_local_id(1) * stride;

  float sum = 0;
#pragma unroll unrolling
  for (int i = lane; i < chunks; i += stride) {
    const chunk value = in[i];
    sum += SQUARES(value);
  }
  sums[lane] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = stride / 2; distance > 0; distance /= 2) {
    if (lane < distance) {
      sums[lane] += sums[lane + distance];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  const float scale = rsqrt(sums[0] / width + 1e-6f);
#pragma unroll unrolling
  for (int i = lane; i < chunks; i += stride) {
    out[i] = scale * in[i];
  }
}
