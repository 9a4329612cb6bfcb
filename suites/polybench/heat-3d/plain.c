#include "problem.h"

#define EVEN(i, j, k) grids[0][i][j][k]
#define ODD(i, j, k) grids[1][i][j][k]

#define STEP(FROM, TO)                         \
  for (long i = 1; i < N - 1; ++i) {           \
    for (long j = 1; j < N - 1; ++j) {         \
      for (long k = 1; k < N - 1; ++k) {       \
        TO(i, j, k) = DIFFUSED(FROM, i, j, k); \
      }                                        \
    }                                          \
  }

// Two steps at a time, so that the compiler knows which grid is which.
static void kernel(void) {
  for (long t = 0; t < STEPS / 2; ++t) {
    STEP(EVEN, ODD)
    STEP(ODD, EVEN)
  }
  if (STEPS % 2 == 1) {
    STEP(EVEN, ODD)
  }
}
