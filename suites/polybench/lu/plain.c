#include "problem.h"

static void kernel(void) {
  for (long i = 0; i < N; ++i) {
    for (long k = 0; k < i; ++k) {
      a[i][k] /= a[k][k];
      for (long j = k + 1; j < N; ++j) {
        a[i][j] -= a[i][k] * a[k][j];
      }
    }
  }
}
