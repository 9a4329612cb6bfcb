#include "problem.h"

static void kernel(void) {
  for (long k = 0; k < N; ++k) {
    for (long i = 0; i < N; ++i) {
      // Step k leaves this as it is. Compilers cannot tell, and would not vectorize the loop.
      const int to_k = distance[i][k];
      for (long j = 0; j < N; ++j) {
        const int through_k = to_k + distance[k][j];
        distance[i][j] = through_k < distance[i][j] ? through_k : distance[i][j];
      }
    }
  }
}
