// Defines `type name(type value, __local type* scratch, int size)`, which returns the sum of the
// values of the items before this one in a one-dimensional work-group. All items must call it.
// `size` is their number, which need not be a power of two, and `scratch` has room for that many.
#define DEFINE_GROUP_SCAN(name, type)                      \
  type name(type value, __local type* scratch, int size) { \
    const int item = get_local_id(0);                      \
    type before = 0;                                       \
    for (int reach = 1; reach < size; reach *= 2) {        \
      scratch[item] = before + value;                      \
      barrier(CLK_LOCAL_MEM_FENCE);                        \
      before += item >= reach ? scratch[item - reach] : 0; \
      barrier(CLK_LOCAL_MEM_FENCE);                        \
    }                                                      \
    return before;                                         \
  }

// Defines a kernel for one work-group, which replaces each of `count` values by the sum of those
// before it, and puts the total after the last. `scratch` has room for a value from each item.
#define DEFINE_SCAN_KERNEL(name, type)                                          \
  DEFINE_GROUP_SCAN(name##_in_group, type)                                      \
  __kernel void name(__global type* values, __local type* scratch, int count) { \
    const int share = count / (int)get_local_size(0) + 1;                       \
    const int begin = get_local_id(0) * share;                                  \
    type own = 0;                                                               \
    for (int at = begin; at < min(begin + share, count); ++at) {                \
      own += values[at];                                                        \
    }                                                                           \
    type before = name##_in_group(own, scratch, get_local_size(0));             \
    for (int at = begin; at < min(begin + share, count + 1); ++at) {            \
      const type value = at < count ? values[at] : 0;                           \
      values[at] = before;                                                      \
      before += value;                                                          \
    }                                                                           \
  }
