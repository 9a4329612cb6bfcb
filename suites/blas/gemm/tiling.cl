// How a group of the tiled kernel sees the matrices. tiling.cpp defines the layout of local memory.
//
// The group computes tile_m x tile_n of C, in steps of tile_k. A stage of local memory holds a
// step's tile of A, and then its tile of B. A feed fills the stages, through these functions:
//
//   start_feed   Leaves the first step in the stage at offset 0.
//   tend_feed    Is called at each k of a step, to get on with the steps to come.
//   next_stage   Is called once a stage has been read. It returns the offset of the next, ready.
//
// Whatever lies outside the matrices arrives as zeros.

#define B_OFFSET (STAGE_FLOATS - tile_k * tile_n)

// Where an element of A's tile is in a stage.
#define A_ROW_STEP (transpose_a ? 1 : A_STRIDE)
#define A_COLUMN_STEP (transpose_a ? A_STRIDE : 1)

// The part of a matrix that has yet to be read.
typedef struct {
  const __global float* corner;
  int stride;
  // From the corner to the end of the matrix, or of the group's share of K.
  int rows;
  int columns;
} Window;

INLINE Window moved(Window window, int rows, int columns) {
  window.corner += rows * window.stride + columns;
  window.rows -= rows;
  window.columns -= columns;
  return window;
}
