// A work-group sorts one bucket: first runs in registers, then blocks in local memory if it has
// any, and then the rest by merging in global memory. No value is infinite.

#define BLOCK (group_size * run_length * local_runs)

// Sorts the run at `from`, of which `count` values exist, by odd-even transposition.
#define DEFINE_SORT_RUN(name, space)                                     \
  void name(space const float* from, space float* to, int count) {       \
    float run[run_length];                                               \
    _Pragma("unroll") for (int i = 0; i < run_length; ++i) {             \
      run[i] = i < count ? from[i] : INFINITY;                           \
    }                                                                    \
    _Pragma("unroll") for (int sweep = 0; sweep < run_length; ++sweep) { \
      _Pragma("unroll") for (int i = 1; i < run_length; ++i) {           \
        if (i % 2 != sweep % 2) {                                        \
          const float lesser = min(run[i - 1], run[i]);                  \
          run[i] = max(run[i - 1], run[i]);                              \
          run[i - 1] = lesser;                                           \
        }                                                                \
      }                                                                  \
    }                                                                    \
    _Pragma("unroll") for (int i = 0; i < run_length; ++i) {             \
      if (i < count) {                                                   \
        to[i] = run[i];                                                  \
      }                                                                  \
    }                                                                    \
  }

// Merges each pair of sorted runs of `width`. An item merges a whole pair, or with split_merges a
// piece of one, for which it first bisects to find how many values of each run come before.
#define DEFINE_MERGE_PASS(name, space)                                                     \
  void name(space const float* from, space float* to, int count, int width) {              \
    const int piece = split_merges ? run_length : 2 * width;                               \
    for (int index = get_local_id(0); index <= (count - 1) / piece; index += group_size) { \
      const int begin = index * piece;                                                     \
      const int pair = begin - begin % (2 * width);                                        \
      const int middle = pair + min(width, count - pair);                                  \
      const int end = middle + min(width, count - middle);                                 \
      int left = max(pair, begin - (end - middle));                                        \
      for (int limit = min(begin, middle); left < limit;) {                                \
        const int probe = left + (limit - left) / 2;                                       \
        const bool is_before = from[probe] <= from[middle + (begin - probe) - 1];          \
        left = is_before ? probe + 1 : left;                                               \
        limit = is_before ? limit : probe;                                                 \
      }                                                                                    \
      int right = middle + (begin - left);                                                 \
      for (int at = begin; at < begin + min(piece, end - begin); ++at) {                   \
        const float first = left < middle ? from[left] : INFINITY;                         \
        const float second = right < end ? from[right] : INFINITY;                         \
        to[at] = min(first, second);                                                       \
        left += first <= second;                                                           \
        right += first > second;                                                           \
      }                                                                                    \
    }                                                                                      \
  }

DEFINE_MERGE_PASS(merge_globally, __global)

#if local_runs == 0
DEFINE_SORT_RUN(sort_run, __global)
#else
DEFINE_SORT_RUN(sort_run, __local)
DEFINE_MERGE_PASS(merge_locally, __local)

// `room` holds two blocks.
void sort_block(__global const float* from, __global float* to, int count, __local float* room) {
  for (int at = get_local_id(0); at < count; at += group_size) {
    room[at] = from[at];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int at = get_local_id(0) * run_length; at < count; at += group_size * run_length) {
    sort_run(room + at, room + at, count - at);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  int current = 0;
  for (int width = run_length; width < count; width *= 2) {
    merge_locally(room + current, room + BLOCK - current, count, width);
    current = BLOCK - current;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int at = get_local_id(0); at < count; at += group_size) {
    to[at] = room[current + at];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
#endif

__kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void sort_buckets(
    __global float* dealt, __global float* sorted, __global const int* restrict starts) {
  const int start = starts[get_group_id(0)];
  const int count = starts[get_group_id(0) + 1] - start;
  const int first_width = local_runs == 0 ? run_length : BLOCK;
  // Passes go to and fro, and the last must end in `sorted`.
  bool in_sorted = true;
  for (int width = first_width; width < count; width *= 2) {
    in_sorted = !in_sorted;
  }
#define CURRENT ((in_sorted ? sorted : dealt) + start)
#define OTHER ((in_sorted ? dealt : sorted) + start)

#if local_runs == 0
  for (int at = get_local_id(0) * run_length; at < count; at += group_size * run_length) {
    sort_run(dealt + start + at, CURRENT + at, count - at);
  }
#else
  __local float room[2 * BLOCK];
  for (int at = 0; at < count; at += BLOCK) {
    sort_block(dealt + start + at, CURRENT + at, min(count - at, BLOCK), room);
  }
#endif
  for (int width = first_width; width < count; width *= 2) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    merge_globally(CURRENT, OTHER, count, width);
    in_sorted = !in_sorted;
  }
}
