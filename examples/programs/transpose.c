// Transposes a matrix in tiles, on all the threads that OpenMP is given.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void transpose(long n, const double* in, double* out) {
#pragma omp parallel for collapse(2) schedule(runtime)
  for (long top = 0; top < n; top += TILE) {
    for (long left = 0; left < n; left += TILE) {
      for (long i = top; i < top + TILE && i < n; ++i) {
        for (long j = left; j < left + TILE && j < n; ++j) {
          out[j * n + i] = in[i * n + j];
        }
      }
    }
  }
}

int main(int argc, char** argv) {
  const long n = argc == 2 ? atol(argv[1]) : 0;
  double* in = malloc(sizeof(double) * n * n);
  double* out = malloc(sizeof(double) * n * n);
  if (n < 1 || in == NULL || out == NULL) {
    fputs("usage: transpose N, with room for two N x N matrices\n", stderr);
    return 1;
  }
#pragma omp parallel for
  for (long i = 0; i < n * n; ++i) {
    in[i] = (double)i;
    out[i] = -1;
  }

  const double start = omp_get_wtime();
  transpose(n, in, out);
  printf("time: %.9f s\n", omp_get_wtime() - start);

  // Any element that is wrong or out of place changes it.
  unsigned long checksum = 0;
  for (long i = 0; i < n * n; ++i) {
    checksum = checksum * 1000003 + (unsigned long)(long)out[i];
  }
  printf("checksum: %lu\n", checksum);
  return 0;
}
