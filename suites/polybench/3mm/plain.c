#include "problem.h"

// A macro, so that each nest has its own arrays and constant bounds. With memset in place of the
// first loop, Polly would not recognise a matrix product.
#define MULTIPLY(result, left, right, rows, columns, depth) \
  for (long i = 0; i < rows; ++i) {                         \
    for (long j = 0; j < columns; ++j) {                    \
      result[i][j] = 0;                                     \
    }                                                       \
    for (long k = 0; k < depth; ++k) {                      \
      for (long j = 0; j < columns; ++j) {                  \
        result[i][j] += left[i][k] * right[k][j];           \
      }                                                     \
    }                                                       \
  }

static void kernel(void) {
  MULTIPLY(ab, a, b, NI, NJ, NK)
  MULTIPLY(cd, c, d, NJ, NL, NM)
  MULTIPLY(g, ab, cd, NI, NL, NJ)
}
