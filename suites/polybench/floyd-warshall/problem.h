// The lengths of the shortest paths between all pairs of a directed graph's N vertices.
#pragma once

#include <limits.h>

#include "common/arrays.h"

// Twice this still fits.
enum { no_path = INT_MAX / 2 };

ARRAY int distance[N][N];
#define RESULT distance

// With so few edges, the best paths are long, and a step out of order leaves some of them unfound.
static void fill(void) {
  enum { edges_per_vertex = 3, longest_edge = 1000 };
  for (long i = 0; i < N; ++i) {
    for (long j = 0; j < N; ++j) {
      distance[i][j] = no_path;
    }
    for (int edge = 0; edge < edges_per_vertex; ++edge) {
      const long j = random_bits() % N;
      distance[i][j] = 1 + (int)(random_bits() % longest_edge);
    }
    distance[i][i] = 0;
  }
}

#include "common/driver.h"
