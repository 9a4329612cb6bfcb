// Vectors of as many lanes as the parameter vector_width says: 1, 2, 4, 8 or 16.
//
//   floatn, intn           The types; scalars at a width of 1. VECTOR(uchar) names others.
//   FloatLanes, IntLanes   Unions of a vector, `all`, and its array, `lane`.
//   LOAD(float, p)         The vector at p, in global memory and aligned to the vector's size.
//   STORE(float, p, v)     NVIDIA moves these in one instruction, but vloadn lane by lane.
//   PREPEND(float, x, v)   x, then all of v but its last lane: each lane's left neighbour.
//   APPEND(float, v, x)    All of v but its first lane, then x: each lane's right neighbour.

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#ifdef vector_width

#if vector_width == 1
#define VECTOR(type) type
#define PREPEND(type, x, v) (x)
#define APPEND(type, v, x) (x)
#else
#define VECTOR(type) JOIN(type, vector_width)
#define PREPEND(type, x, v) ((VECTOR(type))((x), JOIN(ALL_BUT_LAST_, vector_width)(v)))
#define APPEND(type, v, x) ((VECTOR(type))(JOIN(ALL_BUT_FIRST_, vector_width)(v), (x)))
#endif

#define ALL_BUT_LAST_2(v) (v).s0
#define ALL_BUT_LAST_4(v) (v).s012
#define ALL_BUT_LAST_8(v) (v).lo, (v).s456
#define ALL_BUT_LAST_16(v) (v).lo, (v).s89ab, (v).scde
#define ALL_BUT_FIRST_2(v) (v).s1
#define ALL_BUT_FIRST_4(v) (v).s123
#define ALL_BUT_FIRST_8(v) (v).s123, (v).hi
#define ALL_BUT_FIRST_16(v) (v).s123, (v).s4567, (v).hi

#define LOAD(type, p) (*(__global const VECTOR(type)*)(p))
#define STORE(type, p, v) (*(__global VECTOR(type)*)(p) = (v))

typedef VECTOR(float) floatn;
typedef VECTOR(int) intn;

typedef union {
  floatn all;
  float lane[vector_width];
} FloatLanes;

typedef union {
  intn all;
  int lane[vector_width];
} IntLanes;

#endif
