// Factors a into l u in place, without pivoting. The diagonal of l is all ones, and is not stored.
#pragma once

#include <math.h>

#include "common/arrays.h"

ARRAY double a[N][N];
#define RESULT a

// The random part has a norm of about 1.15 sqrt(N). So this diagonal keeps the pivots from zero,
// and yet leaves every update large enough to be missed if it were lost or came too late.
static void fill(void) {
  fill_randomly(a, sizeof a);
  for (long i = 0; i < N; ++i) {
    a[i][i] += 2 * sqrt(N);
  }
}

#include "common/driver.h"
