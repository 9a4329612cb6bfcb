#include "common/product.h"
#include "problem.h"

static void centre(void) {
  memset(mean, 0, sizeof mean);
  for (long k = 0; k < N; ++k) {
    VECTORIZED
    for (long j = 0; j < M; ++j) {
      mean[j] += data[k][j] / N;
    }
  }
  for (long k = 0; k < N; ++k) {
    VECTORIZED
    for (long j = 0; j < M; ++j) {
      data[k][j] -= mean[j];
    }
  }
}

static void kernel(void) {
  centre();
  for (long i = 0; i < M; ++i) {
    memset(covariance[i], 0, (i + 1) * sizeof(double));
  }
  add_product((Product){.c = *covariance,
                        .c_width = M,
                        .a = columns_of(*data, M),
                        .b = columns_of(*data, M),
                        .scale = 1.0 / (N - 1),
                        .rows = M,
                        .columns = M,
                        .depth = N,
                        .is_lower_triangle = true});
  for (long i = 0; i < M; ++i) {
    for (long j = i + 1; j < M; ++j) {
      covariance[i][j] = covariance[j][i];
    }
  }
}
