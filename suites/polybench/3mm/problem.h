// Three matrix products: g = (a b) (c d).
#pragma once

#include "common/arrays.h"

ARRAY double a[NI][NK], b[NK][NJ], c[NJ][NM], d[NM][NL];
ARRAY double ab[NI][NJ], cd[NJ][NL], g[NI][NL];
#define RESULT g

static void fill(void) {
  fill_randomly(a, sizeof a);
  fill_randomly(b, sizeof b);
  fill_randomly(c, sizeof c);
  fill_randomly(d, sizeof d);
  fill_with_rubbish(ab, sizeof ab);
  fill_with_rubbish(cd, sizeof cd);
  fill_with_rubbish(g, sizeof g);
}

#include "common/driver.h"
