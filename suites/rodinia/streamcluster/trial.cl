// The kernels that try one candidate. They take no parameters, so they are built once.
//
// An open centre has one of SLOTS slots, and `centres` gives its point or NONE. The tally has, for
// each slot, what moving all its other points to the candidate would cost, and last what the
// points that are nearer to the candidate would save.

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define NONE (-1)
#define SAVING SLOTS

typedef struct {
  long low;
  long now;
  long high;
} Price;

// Each item takes `turns` points, and their distances to the candidate begin at `offset`.
__kernel void add_up(__global const float* restrict distances, __global const int* restrict costs,
                     __global const int* restrict slot_of, __global long* tally, int offset,
                     int points, int turns) {
  __local int group_tally[SLOTS + 1];
  const int item = get_local_id(0);
  const int items = get_local_size(0);
  for (int entry = item; entry <= SLOTS; entry += items) {
    group_tally[entry] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const int first = get_group_id(0) * items * turns;
  for (int point = first + item; point < min(first + items * turns, points); point += items) {
    const int change = (int)distances[offset + point] - costs[point];
    __local int* entry = &group_tally[change < 0 ? SAVING : slot_of[point]];
    if (items == 1) {
      *entry += abs(change);
    } else {
      atomic_add(entry, abs(change));
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int entry = item; entry <= SLOTS; entry += items) {
    if (group_tally[entry] != 0) {
      atom_add(&tally[entry], group_tally[entry]);
    }
  }
}

// Bisects towards a price at which from half of `most_open` to all of them are open.
Price adjusted(Price price, int open, int most_open) {
  if (open > most_open) {
    price.low = price.now;
  } else if (2 * open < most_open) {
    price.high = price.now;
  }
  price.now = (price.low + price.high) / 2;
  return price;
}

// Opens the candidate if that gains more than its price, and then closes the centres that are not
// worth theirs. One work-group has an item for each slot, and it clears the tally. `moves` gets
// whether each slot closed, and last the candidate's slot or NONE.
__kernel void decide(__global long* tally, __global int* restrict centres, __global Price* price,
                     __global int* restrict moves, __global const int* restrict candidates,
                     int trial, int ends_round, int most_open) {
  __local long refunds[SLOTS];
  __local int was_open[SLOTS];
  __local int chosen;
  const int slot = get_local_id(0);
  was_open[slot] = centres[slot] != NONE;
  refunds[slot] = was_open[slot] ? max(price->now - tally[slot], 0L) : 0;
  tally[slot] = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  if (slot == 0) {
    long gain = tally[SAVING] - price->now;
    int open_before = 0;
    int open_after = 1;
    int vacant = NONE;
    for (int other = SLOTS - 1; other >= 0; --other) {
      const bool stays = was_open[other] && refunds[other] == 0;
      gain += refunds[other];
      open_before += was_open[other];
      open_after += stays;
      vacant = stays ? vacant : other;
    }
    moves[SLOTS] = chosen = gain > 0 ? vacant : NONE;
    tally[SAVING] = 0;
    if (ends_round) {
      *price = adjusted(*price, chosen == NONE ? open_before : open_after, most_open);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const bool closes = chosen != NONE && refunds[slot] > 0;
  moves[slot] = closes;
  if (closes || slot == chosen) {
    centres[slot] = slot == chosen ? candidates[trial] : NONE;
  }
}

// An opened candidate takes the points that are nearer to it, and those whose centre closed.
__kernel void move_points(__global const float* restrict distances,
                          __global const int* restrict moves, __global int* restrict costs,
                          __global int* restrict slot_of, int offset, int points, int turns) {
  const int chosen = moves[SLOTS];
  if (chosen == NONE) {
    return;
  }
  const int items = get_local_size(0);
  const int first = get_group_id(0) * items * turns;
  for (int point = first + get_local_id(0); point < min(first + items * turns, points);
       point += items) {
    const int distance = distances[offset + point];
    if (distance < costs[point] || moves[slot_of[point]]) {
      costs[point] = distance;
      slot_of[point] = chosen;
    }
  }
}
