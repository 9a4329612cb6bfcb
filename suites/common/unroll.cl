// Runs `body` for each `index` in [begin, end), unrolled by the constant `factor`. A pragma with a
// factor would not do: Clang drops it if the loop calls a built-in and may leave a remainder.
#define UNROLLED_LOOP(factor, index, begin, end, body)                                 \
  do {                                                                                 \
    int index = (begin);                                                               \
    _Pragma("unroll 1") while (index + (factor) <= (end)) {                            \
      _Pragma("unroll") for (int copy = 0; copy < (factor); ++copy, ++index) { body; } \
    }                                                                                  \
    _Pragma("unroll 1") for (; (factor) > 1 && index < (end); ++index) { body; }       \
  } while (false)
