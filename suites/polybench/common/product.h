// The tunable nest that five of the kernels spend their time in:
//
//   for i, j, k:  c[i][j] += scale * a[i][k] * b[k][j]
//
// TILE_ORDER orders the loops over tiles of TILE_I x TILE_J x TILE_K. Within a tile, BLOCK_ORDER
// orders those over blocks of c, each of which stays in registers while k runs.
#pragma once

#include <stdbool.h>

#include "element.h"
#include "loops.h"
#include "packing.h"

enum {
  block_rows = BLOCK_ROWS,
  block_columns = VECTOR_WIDTH * INTERLEAVE,
  // A tile is a whole number of blocks.
  tile_rows = (TILE_I + block_rows - 1) / block_rows * block_rows,
  tile_columns = (TILE_J + block_columns - 1) / block_columns * block_columns,
};

typedef struct {
  Element* c;
  long c_width;
  Lines a, b;
  Element scale;
  long rows, columns, depth;
  bool is_lower_triangle;  // c is square, and left alone above its diagonal.
} Product;

static inline long end_of_row(const Product* product, long i) {
  return product->is_lower_triangle ? i + 1 : product->columns;
}

#define FOR_VECTORS_OF_BLOCK(row, vector)                    \
  FULLY_UNROLLED for (long row = 0; row < block_rows; ++row) \
      FULLY_UNROLLED for (long vector = 0; vector < INTERLEAVE; ++vector)

// Adds to the block of c that starts at [i][j]. The lines of b must be adjacent.
INLINED void multiply_block(const Product* product, long i, long j, Lines a, Lines b, long depth) {
  Element* const c = product->c + i * product->c_width + j;
  const long width = product->c_width;
  const Element scale = product->scale;

  // Clang's loop vectorizer would leave these in memory, so their vectors are spelt out.
  Vector sums[block_rows][INTERLEAVE];
  FOR_VECTORS_OF_BLOCK(row, vector) {
    sums[row][vector] = EMPTY_SUM;
    __builtin_prefetch((Vector*)(c + row * width) + vector);
  }
  UNROLLED
  for (long k = 0; k < depth; ++k) {
    const Vector* b_row = (const Vector*)(b.data + k * b.k_step);
    FOR_VECTORS_OF_BLOCK(row, vector) {
      const Element a_element = a.data[row * a.line_step + k * a.k_step];
      sums[row][vector] = PLUS(sums[row][vector], TIMES(a_element, b_row[vector]));
    }
  }

  if (i + block_rows <= product->rows && j + block_columns <= end_of_row(product, i)) {
    FOR_VECTORS_OF_BLOCK(row, vector) {
      Vector* target = (Vector*)(c + row * width) + vector;
      *target = PLUS(*target, TIMES(scale, sums[row][vector]));
    }
    return;
  }
  // The block crosses an edge or the diagonal.
  Element block[block_rows][block_columns];
  FOR_VECTORS_OF_BLOCK(row, vector) { ((Vector*)block[row])[vector] = sums[row][vector]; }
  LOOP(unroll(disable))
  for (long row = 0; row < min(block_rows, product->rows - i); ++row) {
    const long columns = min(block_columns, end_of_row(product, i + row) - j);
    LOOP(vectorize(disable) unroll(disable))
    for (long column = 0; column < columns; ++column) {
      Element* target = c + row * width + column;
      *target = PLUS(*target, TIMES(scale, block[row][column]));
    }
  }
}

INLINED void multiply_tile(const Product* product, const Panels* a, const Panels* b) {
  const bool is_by_rows = TEXT_OF(BLOCK_ORDER)[0] == 'i';
  const Panels* outer = is_by_rows ? a : b;
  const Panels* inner = is_by_rows ? b : a;
  for (long p = outer->lines.first; p < outer->lines.end; p += outer->width) {
    for (long q = inner->lines.first; q < inner->lines.end; q += inner->width) {
      const long i = is_by_rows ? p : q;
      const long j = is_by_rows ? q : p;
      if (j < end_of_row(product, i + block_rows - 1)) {
        multiply_block(product, i, j, panel_at(a, i), panel_at(b, j), length(a->ks));
      }
    }
  }
}

__attribute__((noinline)) static void add_product(Product product) {
  static _Alignas(64) Element a_buffer[tile_rows * TILE_K], b_buffer[tile_columns * TILE_K];
  const Range none = {-1, -1};
  Panels a = {product.a, block_rows, PACK_A, a_buffer, none, none};
  Panels b = {product.b, block_columns, PACK_B, b_buffer, none, none};

  enum { i, j, k };
  const long extents[] = {product.rows, product.columns, product.depth};
  const long sizes[] = {tile_rows, tile_columns, TILE_K};
  const char* const order = TEXT_OF(TILE_ORDER);
  const int outer = order[0] - 'i', middle = order[1] - 'i', inner = order[2] - 'i';
  Range tile[3];
  FOR_TILES(tile[outer], sizes[outer], extents[outer]) {
    FOR_TILES(tile[middle], sizes[middle], extents[middle]) {
      FOR_TILES(tile[inner], sizes[inner], extents[inner]) {
        if (tile[j].first < end_of_row(&product, tile[i].end - 1)) {
          turn_to(&a, tile[i], tile[k]);
          turn_to(&b, tile[j], tile[k]);
          multiply_tile(&product, &a, &b);
        }
      }
    }
  }
}
