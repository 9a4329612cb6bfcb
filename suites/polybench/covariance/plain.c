#include "problem.h"

static void kernel(void) {
  for (long j = 0; j < M; ++j) {
    mean[j] = 0;
  }
  for (long k = 0; k < N; ++k) {
    for (long j = 0; j < M; ++j) {
      mean[j] += data[k][j] / N;
    }
  }
  for (long k = 0; k < N; ++k) {
    for (long j = 0; j < M; ++j) {
      data[k][j] -= mean[j];
    }
  }
  for (long i = 0; i < M; ++i) {
    for (long j = 0; j <= i; ++j) {
      covariance[i][j] = 0;
    }
    for (long k = 0; k < N; ++k) {
      for (long j = 0; j <= i; ++j) {
        covariance[i][j] += data[k][i] * data[k][j];
      }
    }
    for (long j = 0; j <= i; ++j) {
      covariance[i][j] /= N - 1;
      covariance[j][i] = covariance[i][j];
    }
  }
}
