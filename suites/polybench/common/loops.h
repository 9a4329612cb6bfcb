// Clang's loop pragmas with the values of the tuning parameters, and the ranges that loops cover.
#pragma once

#define QUOTED(text) #text
#define TEXT_OF(macro) QUOTED(macro)
#define LOOP(hints) _Pragma(TEXT_OF(clang loop hints))

// For a loop whose iterations are independent.
#define VECTORIZED \
  LOOP(vectorize(assume_safety) vectorize_width(VECTOR_WIDTH) interleave_count(INTERLEAVE))
#define UNROLLED LOOP(unroll_count(UNROLL))
#define FULLY_UNROLLED LOOP(unroll(full))

// For a function whose loops need the constants that its caller has.
#define INLINED __attribute__((always_inline)) static inline

static inline long min(long a, long b) { return a < b ? a : b; }
static inline long max(long a, long b) { return a > b ? a : b; }

typedef struct {
  long first, end;
} Range;

static inline long length(Range range) { return range.end - range.first; }

// Gives `tile` each run of `size` indices below `extent`. The last may be shorter.
#define FOR_TILES(tile, size, extent)                          \
  for (tile = (Range){0, min(size, extent)}; length(tile) > 0; \
       tile = (Range){tile.end, min(tile.end + (size), extent)})
