// Heat spreads over a plate whose rows portune divides among the ranks.
//
//   mpirun -n 3 heat speeds.csv fast slow slow
//
// The arguments are tuning results or a model, and each rank's device. Here all ranks compute on
// their own core, so speeds.csv is wrong about them, and their timings put that right.

#include <mpi.h>
#include <portune/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 1000, COLUMNS = 128, STEPS = 200, GRANULARITY = 4, HALO = 1, STEPS_PER_TIMING = 4 };

typedef double Row[COLUMNS];

// Every rank's rows.
typedef struct {
  int64_t* offsets;
  int64_t* counts;
} Parts;

// Some rows before and after a step, between two rows of halo. Beyond the plate, those stay cold.
typedef struct {
  int64_t count;
  Row* now;
  Row* next;
} Strip;

static int rank;
static int ranks;
static MPI_Datatype row_type;

static void fail(const char* message) {
  fprintf(stderr, "heat: %s\n", message);
  MPI_Abort(MPI_COMM_WORLD, 2);
}

static void check(int status) {
  if (status != PORTUNE_OK) {
    fail(portune_last_error());
  }
}

static void* zeroed(int64_t count, size_t size) {
  void* memory = calloc((size_t)count, size);
  if (memory == NULL) {
    fail("out of memory");
  }
  return memory;
}

// Every rank makes the same calls, and so has the same split.
static portune_split* make_split(const char* path, char** devices) {
  portune_profile* profile = NULL;
  portune_job* job = NULL;
  portune_split* split = NULL;
  check(portune_profile_open(path, NULL, &profile));
  check(portune_job_create(ROWS, GRANULARITY, HALO, &job));
  for (int i = 0; i < ranks; ++i) {
    check(portune_job_add_rank(job, devices[i]));
    // The rows are in the host's memory already.
    check(portune_job_set_rank(job, i, "copy_latency_ms", 0));
  }
  check(portune_job_set(job, "exchanges", STEPS));
  check(portune_job_set(job, "latency_ms", 0.002));
  check(portune_job_set(job, "halo_bytes", sizeof(Row)));
  check(portune_job_set(job, "slice_bytes", sizeof(Row)));
  check(portune_split_create(profile, job, &split));
  portune_job_free(job);
  portune_profile_free(profile);
  return split;
}

static Parts new_parts(void) {
  return (Parts){zeroed(ranks, sizeof(int64_t)), zeroed(ranks, sizeof(int64_t))};
}

static void free_parts(Parts parts) {
  free(parts.offsets);
  free(parts.counts);
}

static Parts parts_of(const portune_split* split, int step) {
  const Parts parts = new_parts();
  check(portune_split_parts(split, ranks, parts.offsets, parts.counts));
  if (rank == 0) {
    printf("step %d: rows", step);
    for (int i = 0; i < ranks; ++i) {
      printf(" %lld", (long long)parts.counts[i]);
    }
    printf("\n");
  }
  return parts;
}

static Strip new_strip(int64_t count) {
  return (Strip){count, zeroed(count + 2, sizeof(Row)), zeroed(count + 2, sizeof(Row))};
}

static void free_strip(Strip strip) {
  free(strip.now);
  free(strip.next);
}

static Strip first_strip(int64_t offset, int64_t count) {
  const Strip strip = new_strip(count);
  for (int64_t y = 0; y < count; ++y) {
    for (int x = 1; x < COLUMNS - 1; ++x) {
      strip.now[y + 1][x] = (double)(((offset + y) * 31 + x * 17) % 101);
    }
  }
  return strip;
}

static void advance(Strip* strip) {
  Row* now = strip->now;
  for (int64_t y = 1; y <= strip->count; ++y) {
    for (int x = 1; x < COLUMNS - 1; ++x) {
      strip->next[y][x] =
          (now[y][x] + now[y - 1][x] + now[y + 1][x] + now[y][x - 1] + now[y][x + 1]) / 5;
    }
  }
  strip->now = strip->next;
  strip->next = now;
}

// A rank without rows is nobody's neighbour.
static int neighbour(Parts parts, int direction) {
  for (int i = rank + direction; parts.counts[rank] > 0 && i >= 0 && i < ranks; i += direction) {
    if (parts.counts[i] > 0) {
      return i;
    }
  }
  return MPI_PROC_NULL;
}

static void exchange_halos(Strip strip, Parts parts) {
  const int above = neighbour(parts, -1);
  const int below = neighbour(parts, +1);
  MPI_Sendrecv(strip.now + 1, 1, row_type, above, 0, strip.now + strip.count + 1, 1, row_type,
               below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(strip.now + strip.count, 1, row_type, below, 0, strip.now, 1, row_type, above, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// For each rank, which of this rank's rows under `mine` that rank has under `theirs`.
static void find_overlaps(Parts mine, Parts theirs, int* counts, int* places) {
  const int64_t begin = mine.offsets[rank];
  const int64_t end = begin + mine.counts[rank];
  for (int i = 0; i < ranks; ++i) {
    const int64_t their_end = theirs.offsets[i] + theirs.counts[i];
    const int64_t first = theirs.offsets[i] > begin ? theirs.offsets[i] : begin;
    const int64_t last = their_end < end ? their_end : end;
    counts[i] = last > first ? (int)(last - first) : 0;
    places[i] = last > first ? (int)(first - begin) : 0;
  }
}

static void move_rows(Strip* strip, Parts from, Parts to) {
  int(*table)[ranks] = zeroed(4, sizeof *table);
  find_overlaps(from, to, table[0], table[1]);
  find_overlaps(to, from, table[2], table[3]);
  const Strip moved = new_strip(to.counts[rank]);
  MPI_Alltoallv(strip->now + 1, table[0], table[1], row_type, moved.now + 1, table[2], table[3],
                row_type, MPI_COMM_WORLD);
  free(table);
  free_strip(*strip);
  *strip = moved;
}

// Gathers all rows on rank 0, which computes them once more alone.
static int is_right(Strip* strip, Parts parts) {
  const Parts gathered = new_parts();
  gathered.counts[0] = ROWS;
  move_rows(strip, parts, gathered);
  Strip alone = first_strip(0, strip->count);
  for (int step = 0; step < STEPS; ++step) {
    advance(&alone);
  }
  const int right = memcmp(alone.now + 1, strip->now + 1, (size_t)alone.count * sizeof(Row)) == 0;
  free_strip(alone);
  free_parts(gathered);
  return right;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Type_contiguous(COLUMNS, MPI_DOUBLE, &row_type);
  MPI_Type_commit(&row_type);
  if (argc != ranks + 2) {
    fail("usage: heat DATA DEVICE..., with a device for each rank");
  }

  portune_split* split = make_split(argv[1], argv + 2);
  Parts parts = parts_of(split, 0);
  Strip strip = first_strip(parts.offsets[rank], parts.counts[rank]);
  double* all_step_ms = zeroed(ranks, sizeof(double));
  double step_ms = 0;
  for (int step = 1; step <= STEPS; ++step) {
    exchange_halos(strip, parts);
    // Time the computing alone: with its waiting, every rank would seem equally slow.
    const double start = MPI_Wtime();
    advance(&strip);
    step_ms += (MPI_Wtime() - start) * 1000 / STEPS_PER_TIMING;

    if (step % STEPS_PER_TIMING == 0) {
      MPI_Allgather(&step_ms, 1, MPI_DOUBLE, all_step_ms, 1, MPI_DOUBLE, MPI_COMM_WORLD);
      step_ms = 0;
      int moved = 0;
      check(portune_split_rebalance(split, ranks, all_step_ms, STEPS - step, &moved));
      if (moved) {
        const Parts next = parts_of(split, step);
        move_rows(&strip, parts, next);
        free_parts(parts);
        parts = next;
      }
    }
  }

  const int right = is_right(&strip, parts);
  if (rank == 0) {
    printf("the result %s that of one rank\n", right ? "equals" : "DIFFERS from");
  }
  free(all_step_ms);
  free_strip(strip);
  free_parts(parts);
  portune_split_free(split);
  MPI_Type_free(&row_type);
  MPI_Finalize();
  return right ? 0 : 1;
}
