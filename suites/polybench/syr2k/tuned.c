// The right operand is transposed, and only packing makes its lines adjacent.
#define PACK_B true

#include "common/product.h"
#include "problem.h"

static void add_times_transposed(const double* left, const double* right) {
  add_product((Product){.c = *c,
                        .c_width = N,
                        .a = rows_of(left, M),
                        .b = rows_of(right, M),
                        .scale = alpha,
                        .rows = N,
                        .columns = N,
                        .depth = M,
                        .is_lower_triangle = true});
}

static void kernel(void) {
  for (long i = 0; i < N; ++i) {
    VECTORIZED
    for (long j = 0; j <= i; ++j) {
      c[i][j] *= beta;
    }
  }
  add_times_transposed(*a, *b);
  add_times_transposed(*b, *a);
}
