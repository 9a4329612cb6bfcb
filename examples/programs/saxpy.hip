// y = a * x + y on an AMD card. It checks its own result, and exits with 3 if that is wrong.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr unsigned block = @{block};
constexpr unsigned per_thread = @{per_thread};

__global__ void saxpy(unsigned n, float a, const float* x, float* y) {
  for (unsigned k = 0; k < per_thread; ++k) {
    const unsigned i = (blockIdx.x * per_thread + k) * block + threadIdx.x;
    if (i < n) {
      y[i] += a * x[i];
    }
  }
}

static void check(hipError_t status) {
  if (status != hipSuccess) {
    std::fprintf(stderr, "error: %s\n", hipGetErrorString(status));
    std::exit(1);
  }
}

int main(int, char** argv) {
  const unsigned n = std::atoi(argv[1]);
  std::vector<float> host(n);
  for (unsigned i = 0; i < n; ++i) {
    host[i] = i % 1000 + 1;
  }
  float* x = nullptr;
  float* y = nullptr;
  for (float** vector : {&x, &y}) {
    check(hipMalloc(vector, n * sizeof(float)));
    check(hipMemcpy(*vector, host.data(), n * sizeof(float), hipMemcpyHostToDevice));
  }

  hipEvent_t start;
  hipEvent_t stop;
  check(hipEventCreate(&start));
  check(hipEventCreate(&stop));
  const unsigned blocks = (n + block * per_thread - 1) / (block * per_thread);
  // The first launch loads the code, so the second is the one that is timed.
  for (int launch = 0; launch < 2; ++launch) {
    check(hipEventRecord(start));
    hipLaunchKernelGGL(saxpy, blocks, block, 0, 0, n, 2.0f, x, y);
    check(hipGetLastError());
    check(hipEventRecord(stop));
    check(hipEventSynchronize(stop));
  }
  float milliseconds = 0;
  check(hipEventElapsedTime(&milliseconds, start, stop));
  std::printf("kernel: %g ms\n", milliseconds);

  check(hipMemcpy(host.data(), y, n * sizeof(float), hipMemcpyDeviceToHost));
  for (unsigned i = 0; i < n; ++i) {
    if (host[i] != 5.0f * (i % 1000 + 1)) {
      std::fprintf(stderr, "y[%u] is %g\n", i, host[i]);
      return 3;
    }
  }
}
