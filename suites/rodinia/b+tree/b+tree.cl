// The leaves are the sorted keys, `order` to a node. Each level above holds the first key of every
// node below it. All nodes are full, with INT_MAX after a level's last key, so a node's place
// follows from its parent's and needs no pointer.

#define TEAMS (group_size / items_per_query)

#define FOR_EACH_QUERY _Pragma("unroll") for (int i = 0; i < queries_per_team; ++i)

// A level takes every `stride`-th key. `level_starts` says where each begins, from the lowest up.
__kernel void build_level(__global const int* restrict keys, __global int* restrict branches,
                          __global int* restrict level_starts, int key_count, int level, int first,
                          int length, int stride) {
  const int slot = get_global_id(0);
  if (slot == 0) {
    level_starts[level] = first;
  }
  if (slot < length) {
    const long key = (long)slot * stride;
    branches[first + slot] = key < key_count ? keys[key] : INT_MAX;
  }
}

// The number of a node's keys that are at most `bound`, found by one item.
int count_alone(__global const int* node, int bound) {
#if bisect
  int count = 0;
#pragma unroll
  for (int left = order; left > 1; left -= left / 2) {
    count += node[count + left / 2 - 1] <= bound ? left / 2 : 0;
  }
  return count + (node[count] <= bound);
#else
  IntLanes counts = {0};
  for (int slot = 0; slot < order; slot += vector_width) {
    counts.all += LOAD(int, node + slot) <= bound;
  }
  int count = 0;
#pragma unroll
  for (int lane = 0; lane < vector_width; ++lane) {
    count += counts.lane[lane];
  }
  // True is 1 in a scalar, and -1 in a vector.
  return abs(count);
#endif
}

// The same by a team. Exactly one of its items finds that the bound falls in a slot of its own.
void count_together(__global const int* node, int bound, __local int* count) {
  for (int slot = get_local_id(0) % items_per_query; slot < order; slot += items_per_query) {
    const bool reached = node[slot] <= bound;
    if (reached ? slot == order - 1 || node[slot + 1] > bound : slot == 0) {
      *count = slot + reached;
    }
  }
}

// Finds for each bound the number of keys that are at most that. The descents go level by level
// together, so that their loads overlap. All items of a work-group must call it.
void rank(__global const int* restrict keys, __global const int* restrict branches,
          __global const int* restrict level_starts, int levels, const int* bounds, int* ranks,
          __local int* counts) {
  __local int* own_counts = counts + get_local_id(0) / items_per_query * queries_per_team;
  FOR_EACH_QUERY { ranks[i] = 0; }
  for (int height = levels; height >= 0; --height) {
    __global const int* level = height > 0 ? branches + level_starts[height - 1] : keys;
    // The last key at most the bound names the child. A bound below all keys keeps to the left.
    FOR_EACH_QUERY { ranks[i] = max(ranks[i] - 1, 0) * order; }
#if items_per_query == 1
    FOR_EACH_QUERY { ranks[i] += count_alone(level + ranks[i], bounds[i]); }
#else
    FOR_EACH_QUERY { count_together(level + ranks[i], bounds[i], &own_counts[i]); }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_QUERY { ranks[i] += own_counts[i]; }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
  }
}

int query_at(int turn) {
  return (get_group_id(0) * queries_per_team + turn) * TEAMS + get_local_id(0) / items_per_query;
}

bool answers(int turn, int query_count) {
  return get_local_id(0) % items_per_query == 0 && query_at(turn) < query_count;
}

// Answers each query with its key's record, or -1.
__kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void find_records(
    __global const int* restrict keys, __global const int* restrict branches,
    __global const int* restrict level_starts, int levels, __global const int* restrict queries,
    int query_count, __global const int* restrict records, __global int* restrict found) {
  __local int counts[TEAMS * queries_per_team];
  int wanted[queries_per_team];
  int ranks[queries_per_team];
  FOR_EACH_QUERY { wanted[i] = queries[min(query_at(i), query_count - 1)]; }
  rank(keys, branches, level_starts, levels, wanted, ranks, counts);
  FOR_EACH_QUERY {
    if (answers(i, query_count)) {
      const int place = max(ranks[i] - 1, 0);
      found[query_at(i)] = keys[place] == wanted[i] ? records[place] : -1;
    }
  }
}

// Answers each query with the place and the number of the keys from it to `width` above it.
__kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void find_ranges(
    __global const int* restrict keys, __global const int* restrict branches,
    __global const int* restrict level_starts, int levels, __global const int* restrict queries,
    int query_count, int width, __global int2* restrict spans) {
  __local int counts[TEAMS * queries_per_team];
  int bounds[queries_per_team];
  int begins[queries_per_team];
  int ends[queries_per_team];
  FOR_EACH_QUERY { bounds[i] = queries[min(query_at(i), query_count - 1)] - 1; }
  rank(keys, branches, level_starts, levels, bounds, begins, counts);
  FOR_EACH_QUERY { bounds[i] += width + 1; }
  rank(keys, branches, level_starts, levels, bounds, ends, counts);
  FOR_EACH_QUERY {
    if (answers(i, query_count)) {
      spans[query_at(i)] = (int2)(begins[i], ends[i] - begins[i]);
    }
  }
}
