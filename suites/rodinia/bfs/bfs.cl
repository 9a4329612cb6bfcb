// A level takes two kernels: `expand` flags the unvisited neighbours of the frontier, and `advance`
// makes them the next frontier. Items of `expand` that write to one place write the same value.
//
// The frontier is a flag for each node, or a queue. `visited` has a byte or a bit for each node.

#if visited_bits
#define IS_VISITED(node) (visited[(node) >> 3] >> ((node)&7) & 1)
#else
#define IS_VISITED(node) visited[node]
#endif

typedef union {
  VECTOR(uchar) all;
  uchar lane[vector_width];
} Flags;

bool any_set(Flags flags) {
#if vector_width == 1
  return flags.all != 0;
#else
  return any(flags.all != (uchar)0);
#endif
}

// A node is its first edge and its degree. There are `candidates` flags, or places in the queue.
__kernel void expand(__global const int2* restrict nodes, __global const int* restrict targets,
                     __global const uchar* restrict frontier, __global const int* restrict queue,
                     __global const uchar* restrict visited, __global uchar* restrict reached,
                     __global int* restrict costs, int candidates, int level) {
  const int candidate = get_global_id(0) / items_per_node;
  if (candidate >= candidates) {
    return;
  }
#if !queued
  if (!frontier[candidate]) {
    return;
  }
#endif
  const int2 node = nodes[queued ? queue[candidate] : candidate];
  for (int edge = get_global_id(0) % items_per_node; edge < node.y; edge += items_per_node) {
    const int target = targets[node.x + edge];
    if (!IS_VISITED(target)) {
      reached[target] = 1;
      if (!ordered_costs) {
        costs[target] = level;
      }
    }
  }
}

// Marks the flagged ones among vector_width nodes as visited, and returns their number.
int visit(Flags flags, int first, __global uchar* restrict visited, __global int* restrict costs,
          int level) {
  int bits = 0;
#pragma unroll
  for (int lane = 0; lane < vector_width; ++lane) {
    bits |= flags.lane[lane] << lane;
  }
#if visited_bits
  for (int byte = 0; byte < vector_width / 8; ++byte) {
    visited[first / 8 + byte] |= bits >> 8 * byte;
  }
#else
  STORE(uchar, visited + first, LOAD(uchar, visited + first) | flags.all);
#endif
  for (int rest = ordered_costs ? bits : 0; rest != 0; rest &= rest - 1) {
    costs[first + popcount(~rest & (rest - 1))] = level;
  }
  return popcount(bits);
}

// `found` starts at 0. It becomes the length of the queue, or else 1 if any node was reached.
__kernel void advance(__global uchar* restrict reached, __global uchar* restrict frontier,
                      __global int* restrict queue, __global uchar* restrict visited,
                      __global int* restrict costs, __global int* found, int nodes, int level,
                      int loads) {
  const int stride = get_local_size(0) * vector_width;
  const int begin = get_group_id(0) * loads * stride + get_local_id(0) * vector_width;
  const int end = min(begin + loads * stride, nodes);
  int count = 0;
  for (int first = begin; first < end; first += stride) {
    const Flags flags = {LOAD(uchar, reached + first)};
    if (any_set(flags)) {
      count += visit(flags, first, visited, costs, level);
    }
    if (!queued) {
      STORE(uchar, frontier + first, flags.all);
      STORE(uchar, reached + first, (uchar)0);
    }
  }

#if queued
  // A work-group takes its room in the queue at once.
  __local int group_count;
  __local int group_place;
  if (get_local_id(0) == 0) {
    group_count = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  int place = count > 0 ? atomic_add(&group_count, count) : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    group_place = group_count > 0 ? atomic_add(found, group_count) : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  place += group_place;
  const int last_place = place + count;
  for (int first = begin; place < last_place; first += stride) {
    const Flags flags = {LOAD(uchar, reached + first)};
#pragma unroll
    for (int lane = 0; lane < vector_width; ++lane) {
      if (flags.lane[lane]) {
        queue[place++] = first + lane;
      }
    }
    STORE(uchar, reached + first, (uchar)0);
  }
#else
  if (count > 0) {
    *found = 1;
  }
#endif
}
