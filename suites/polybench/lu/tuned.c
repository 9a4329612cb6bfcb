// Halves the matrix until a side is at most PANEL, which leaves nearly all the work to products.
#include "common/product.h"
#include "problem.h"

// a[is][js] -= a[is][ks] a[ks][js]
static void eliminate(Range is, Range js, Range ks) {
  add_product((Product){.c = &a[is.first][js.first],
                        .c_width = N,
                        .a = rows_of(&a[is.first][ks.first], N),
                        .b = columns_of(&a[ks.first][js.first], N),
                        .scale = -1,
                        .rows = length(is),
                        .columns = length(js),
                        .depth = length(ks)});
}

// The first part is a whole number of panels.
static Range first_half(Range range) {
  return (Range){range.first, range.first + (length(range) / PANEL + 1) / 2 * PANEL};
}

static Range second_half(Range range) { return (Range){first_half(range).end, range.end}; }

// Turns a[ks][js] into u, given the factors of a[ks][ks].
static void solve_for_u(Range ks, Range js) {
  if (length(ks) > PANEL) {
    solve_for_u(first_half(ks), js);
    eliminate(second_half(ks), js, first_half(ks));
    solve_for_u(second_half(ks), js);
    return;
  }
  for (long i = ks.first; i < ks.end; ++i) {
    for (long k = ks.first; k < i; ++k) {
      const double factor = a[i][k];
      VECTORIZED
      for (long j = js.first; j < js.end; ++j) {
        a[i][j] -= factor * a[k][j];
      }
    }
  }
}

// Turns a[is][ks] into l, given the factors of a[ks][ks].
static void solve_for_l(Range is, Range ks) {
  if (length(ks) > PANEL) {
    solve_for_l(is, first_half(ks));
    eliminate(is, second_half(ks), first_half(ks));
    solve_for_l(is, second_half(ks));
    return;
  }
  // Only the rows are independent, so the loops run along them in a transposed copy.
  static _Alignas(64) double columns[PANEL][N];
  for (long i = is.first; i < is.end; ++i) {
    for (long j = 0; j < length(ks); ++j) {
      columns[j][i] = a[i][ks.first + j];
    }
  }
  for (long j = 0; j < length(ks); ++j) {
    for (long k = 0; k < j; ++k) {
      const double factor = a[ks.first + k][ks.first + j];
      VECTORIZED
      for (long i = is.first; i < is.end; ++i) {
        columns[j][i] -= factor * columns[k][i];
      }
    }
    const double pivot = a[ks.first + j][ks.first + j];
    VECTORIZED
    for (long i = is.first; i < is.end; ++i) {
      columns[j][i] /= pivot;
    }
  }
  for (long i = is.first; i < is.end; ++i) {
    for (long j = 0; j < length(ks); ++j) {
      a[i][ks.first + j] = columns[j][i];
    }
  }
}

static void factor(Range ks) {
  if (length(ks) > PANEL) {
    const Range done = first_half(ks), rest = second_half(ks);
    factor(done);
    solve_for_u(done, rest);
    solve_for_l(rest, done);
    eliminate(rest, rest, done);
    factor(rest);
    return;
  }
  for (long i = ks.first; i < ks.end; ++i) {
    for (long k = ks.first; k < i; ++k) {
      a[i][k] /= a[k][k];
      LOOP(vectorize(disable) unroll(disable))
      for (long j = k + 1; j < ks.end; ++j) {
        a[i][j] -= a[i][k] * a[k][j];
      }
    }
  }
}

static void kernel(void) { factor((Range){0, N}); }
