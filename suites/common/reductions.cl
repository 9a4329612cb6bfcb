// Defines `type name(type value, __local type* scratch, int size)`, which combines the values of a
// work-group's items and returns the outcome to each. All items must call it. `size` is their
// number, which need not be a power of two, and `scratch` has room for that many.
#define DEFINE_GROUP_REDUCTION(name, type, combine)                             \
  type name(type value, __local type* scratch, int size) {                      \
    const int item = get_local_id(1) * get_local_size(0) + get_local_id(0);     \
    scratch[item] = value;                                                      \
    barrier(CLK_LOCAL_MEM_FENCE);                                               \
    for (int left = size; left > 1; left = (left + 1) / 2) {                    \
      if (item < left / 2) {                                                    \
        scratch[item] = combine(scratch[item], scratch[item + (left + 1) / 2]); \
      }                                                                         \
      barrier(CLK_LOCAL_MEM_FENCE);                                             \
    }                                                                           \
    const type outcome = scratch[0];                                            \
    barrier(CLK_LOCAL_MEM_FENCE);                                               \
    return outcome;                                                             \
  }

// A `combine`, as min and max are.
#define PLUS(a, b) ((a) + (b))
