// Enough of OpenCL C for CUDA to compile the sources that the two languages share.

#define __global
#define __local
#define restrict __restrict__
#define INLINE __device__ __forceinline__
#define KERNEL(items) extern "C" __global__ __launch_bounds__(items, 1) void

#define get_local_id(axis) threadIdx.x
#define get_group_id(axis) ((axis) == 0 ? blockIdx.x : blockIdx.y)
#define get_num_groups(axis) ((axis) == 0 ? gridDim.x : gridDim.y)
#define barrier(fence) __syncthreads()

INLINE void operator+=(float4& sum, float4 term) {
  sum = make_float4(sum.x + term.x, sum.y + term.y, sum.z + term.z, sum.w + term.w);
}
