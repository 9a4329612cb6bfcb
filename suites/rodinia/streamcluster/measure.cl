// Finds the squared distance from every point to each of `batch` candidates. They do not depend on
// which centres are open, so one pass over the coordinates can serve several trials.
//
// The coordinates are small whole numbers, so floats hold every sum exactly, in any order. They
// have a row of `pitch` for each dimension, as the distances have for each candidate.

#define FOR_EACH_VECTOR _Pragma("unroll") for (int i = 0; i < vectors_per_item; ++i)
#define FOR_EACH_CANDIDATE _Pragma("unroll") for (int c = 0; c < batch; ++c)

__kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void measure(
    __global const float* restrict coordinates, __global const int* restrict candidates,
    __global float* restrict distances, __local float* staged, int pitch, int dimensions,
    int first_trial, int trials) {
  const int item = get_local_id(0);
#if local_candidates
  for (int at = item; at < dimensions * batch; at += group_size) {
    staged[at] =
        coordinates[at / batch * pitch + candidates[min(first_trial + at % batch, trials - 1)]];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#define CANDIDATE_COORDINATE staged[dimension * batch + c]
#else
  int candidate[batch];
  FOR_EACH_CANDIDATE { candidate[c] = candidates[min(first_trial + c, trials - 1)]; }
#define CANDIDATE_COORDINATE row[candidate[c]]
#endif

  int first[vectors_per_item];
  FOR_EACH_VECTOR {
    first[i] = ((get_group_id(0) * vectors_per_item + i) * group_size + item) * vector_width;
  }
  if (first[0] >= pitch) {
    return;
  }
  floatn squares[vectors_per_item][batch] = {0};
  UNROLLED_LOOP(unroll_dimensions, dimension, 0, dimensions, {
    __global const float* row = coordinates + dimension * pitch;
    FOR_EACH_VECTOR {
      const floatn value = LOAD(float, row + min(first[i], pitch - vector_width));
      FOR_EACH_CANDIDATE {
        const floatn gap = value - CANDIDATE_COORDINATE;
        squares[i][c] += gap * gap;
      }
    }
  });
  FOR_EACH_VECTOR {
    if (first[i] < pitch) {
      FOR_EACH_CANDIDATE { STORE(float, distances + c * pitch + first[i], squares[i][c]); }
    }
  }
}
