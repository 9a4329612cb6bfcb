// A symmetric rank-2k update of the lower triangle: c = alpha (a b' + b a') + beta c.
#pragma once

#include "common/arrays.h"

static const double alpha = 0.75, beta = -1.25;

ARRAY double a[N][M], b[N][M], c[N][N];
#define RESULT c

static void fill(void) {
  fill_randomly(a, sizeof a);
  fill_randomly(b, sizeof b);
  fill_randomly(c, sizeof c);
}

#include "common/driver.h"
