#include "common/product.h"
#include "problem.h"

static void multiply(double* result, const double* left, const double* right, long rows,
                     long columns, long depth) {
  memset(result, 0, rows * columns * sizeof *result);
  add_product((Product){.c = result,
                        .c_width = columns,
                        .a = rows_of(left, depth),
                        .b = columns_of(right, columns),
                        .scale = 1,
                        .rows = rows,
                        .columns = columns,
                        .depth = depth});
}

static void kernel(void) {
  multiply(*ab, *a, *b, NI, NJ, NK);
  multiply(*cd, *c, *d, NJ, NL, NM);
  multiply(*g, *ab, *cd, NI, NL, NJ);
}
