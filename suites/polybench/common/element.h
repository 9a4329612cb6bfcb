// The arithmetic of doubles or, with MIN_PLUS defined, that of path lengths.
// The operations are macros so that they serve vectors too.
#pragma once

#include <limits.h>

#ifdef MIN_PLUS
typedef int Element;
#define EMPTY_SUM INT_MAX
#define PLUS(a, b) __builtin_elementwise_min(a, b)
#define TIMES(a, b) ((a) + (b))
#else
typedef double Element;
#define EMPTY_SUM 0
#define PLUS(a, b) ((a) + (b))
#define TIMES(a, b) ((a) * (b))
#endif

// It may start at any element.
typedef Element Vector
    __attribute__((ext_vector_type(VECTOR_WIDTH), aligned(sizeof(Element)), may_alias));
