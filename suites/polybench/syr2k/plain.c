#include "problem.h"

static void kernel(void) {
  for (long i = 0; i < N; ++i) {
    for (long j = 0; j <= i; ++j) {
      c[i][j] *= beta;
      for (long k = 0; k < M; ++k) {
        c[i][j] += alpha * (a[i][k] * b[j][k] + b[i][k] * a[j][k]);
      }
    }
  }
}
