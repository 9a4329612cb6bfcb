// STEPS explicit steps of the heat equation on a cube of N points a side, whose faces stay fixed.
// Step t reads grids[t % 2] and writes the other.
#pragma once

#include "common/arrays.h"

ARRAY double grids[2][N][N][N];
#define RESULT grids[STEPS % 2]

// The next value of a point, where U(i, j, k) gives this step's. Each axis conducts differently, so
// that none can pass for another.
#define DIFFUSED(U, i, j, k)                                      \
  (0.28 * U(i, j, k) + 0.11 * (U(i - 1, j, k) + U(i + 1, j, k)) + \
   0.12 * (U(i, j - 1, k) + U(i, j + 1, k)) + 0.13 * (U(i, j, k - 1) + U(i, j, k + 1)))

// Noise changes with every step, so a value from the wrong one shows.
static void fill(void) {
  fill_randomly(grids[0], sizeof grids[0]);
  memcpy(grids[1], grids[0], sizeof grids[0]);
}

#include "common/driver.h"
