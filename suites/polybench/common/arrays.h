// What the problems make their arrays with.
#pragma once

#include <stdint.h>
#include <string.h>

// Arrays are static and of known size, so a compiler can tell that none overlaps another.
#define ARRAY static _Alignas(64)

// The same sequence on every run, from a linear congruential generator.
static inline uint32_t random_bits(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(state >> 32);
}

// From -1 to 1.
static inline void fill_randomly(void* array, size_t bytes) {
  double* values = array;
  for (size_t i = 0; i < bytes / sizeof *values; ++i) {
    values[i] = random_bits() * 0x1p-31 - 1;
  }
}

// For an array that the kernel must overwrite. It also keeps page faults out of the kernel's time.
static inline void fill_with_rubbish(void* array, size_t bytes) { memset(array, 0x41, bytes); }
