// Every buffer holds one quantity for all cells, and then the next. A vector is adjacent cells.

#define GAMMA 1.4f
#define SMOOTHING 0.2f
#define FACES 4
#define WALL (-1)

// The unknowns are the density, the momentum along each axis, and the energy.
#define UNKNOWNS 5
#define DENSITY 0
#define MOMENTUM 1
#define ENERGY 4

#define KERNEL __kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void

// The items take turns.
#define FOR_EACH_VECTOR                                                                           \
  for (int i = 0, at = (int)(get_group_id(0) * vectors_per_item * group_size + get_local_id(0)) * \
                       vector_width;                                                              \
       i < vectors_per_item && at < cells; ++i, at += group_size * vector_width)
#define FOR_EACH_UNKNOWN _Pragma("unroll") for (int k = 0; k < UNKNOWNS; ++k)
#define FOR_EACH_AXIS _Pragma("unroll") for (int axis = 0; axis < 3; ++axis)

typedef struct {
  float of[UNKNOWNS];
} FreeStream;

typedef struct {
  floatn of[UNKNOWNS];
} State;

// A state, and what follows from it.
typedef struct {
  State state;
  floatn velocity[3];
  floatn pressure;
  // Of the flow plus that of sound.
  floatn speed;
} Gas;

State state_at(__global const float* restrict states, int cells, int at) {
  State state;
  FOR_EACH_UNKNOWN { state.of[k] = LOAD(float, states + k * cells + at); }
  return state;
}

State state_beyond(__global const float* restrict states, int cells, intn neighbour,
                   FreeStream free_stream) {
  const IntLanes index = {max(neighbour, (intn)0)};
  State state;
  FOR_EACH_UNKNOWN {
    FloatLanes gathered;
#pragma unroll
    for (int lane = 0; lane < vector_width; ++lane) {
      gathered.lane[lane] = states[k * cells + index.lane[lane]];
    }
    state.of[k] = neighbour >= 0 ? gathered.all : (floatn)free_stream.of[k];
  }
  return state;
}

Gas gas_of(State state) {
  Gas gas;
  gas.state = state;
  const floatn per_density = 1 / state.of[DENSITY];
  floatn squared = 0;
  FOR_EACH_AXIS {
    gas.velocity[axis] = state.of[MOMENTUM + axis] * per_density;
    squared += gas.velocity[axis] * gas.velocity[axis];
  }
  gas.pressure = (GAMMA - 1) * (state.of[ENERGY] - 0.5f * state.of[DENSITY] * squared);
  gas.speed = sqrt(squared) + sqrt(GAMMA * gas.pressure * per_density);
  return gas;
}

floatn step_factor_of(State state, floatn volume) {
  return 0.5f / (sqrt(volume) * gas_of(state).speed);
}

// The Euler flux along a normal.
State flux_of(Gas gas, const floatn* normal) {
  floatn along = 0;
  FOR_EACH_AXIS { along += gas.velocity[axis] * normal[axis]; }
  State flux;
  FOR_EACH_UNKNOWN { flux.of[k] = gas.state.of[k] * along; }
  FOR_EACH_AXIS { flux.of[MOMENTUM + axis] += gas.pressure * normal[axis]; }
  flux.of[ENERGY] += gas.pressure * along;
  return flux;
}

// All three kinds of face take the same path, so that they can share a vector.
State inflow_of(Gas own, Gas other, intn neighbour, const floatn* normal) {
  const floatn area = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
  const floatn viscosity =
      neighbour >= 0 ? 0.5f * SMOOTHING * area * (own.speed + other.speed) : (floatn)0;
  const State own_flux = flux_of(own, normal);
  const State other_flux = flux_of(other, normal);
  State inflow;
  FOR_EACH_UNKNOWN {
    const floatn open = 0.5f * (own_flux.of[k] + other_flux.of[k]) +
                        viscosity * (other.state.of[k] - own.state.of[k]);
    inflow.of[k] = neighbour == WALL ? (floatn)0 : open;
  }
  FOR_EACH_AXIS {
    inflow.of[MOMENTUM + axis] += neighbour == WALL ? own.pressure * normal[axis] : (floatn)0;
  }
  return inflow;
}

// `share` of a whole step on from the saved state.
void store_advanced(__global const float* restrict saved, __global const float* restrict volumes,
                    __global const float* restrict step_factors, __global float* restrict advanced,
                    int cells, int at, float share, State inflow) {
  const State start = state_at(saved, cells, at);
#if stored_step_factors
  const floatn factor = share * LOAD(float, step_factors + at);
#else
  const floatn factor = share * step_factor_of(start, LOAD(float, volumes + at));
#endif
  FOR_EACH_UNKNOWN { STORE(float, advanced + k * cells + at, start.of[k] + factor * inflow.of[k]); }
}

KERNEL find_step_factors(__global const float* restrict saved,
                         __global const float* restrict volumes,
                         __global float* restrict step_factors, int cells) {
  FOR_EACH_VECTOR {
    STORE(float, step_factors + at,
          step_factor_of(state_at(saved, cells, at), LOAD(float, volumes + at)));
  }
}

// Writes each cell's inflow or, with fuse_advance, the state that this leads to.
KERNEL find_inflows(__global const float* restrict saved, __global const float* restrict volumes,
                    __global const float* restrict step_factors, int cells, float share,
                    __global const float* restrict states, __global float* restrict outcome,
                    __global const int* restrict neighbours, __global const float* restrict normals,
                    FreeStream free_stream) {
  FOR_EACH_VECTOR {
    const Gas own = gas_of(state_at(states, cells, at));
    State total;
    FOR_EACH_UNKNOWN { total.of[k] = 0; }
#pragma unroll unrolled_faces
    for (int face = 0; face < FACES; ++face) {
      const intn neighbour = LOAD(int, neighbours + face * cells + at);
      floatn normal[3];
      FOR_EACH_AXIS { normal[axis] = LOAD(float, normals + (3 * face + axis) * cells + at); }
      const Gas other = gas_of(state_beyond(states, cells, neighbour, free_stream));
      const State inflow = inflow_of(own, other, neighbour, normal);
      FOR_EACH_UNKNOWN { total.of[k] += inflow.of[k]; }
    }
#if fuse_advance
    store_advanced(saved, volumes, step_factors, outcome, cells, at, share, total);
#else
    FOR_EACH_UNKNOWN { STORE(float, outcome + k * cells + at, total.of[k]); }
#endif
  }
}

KERNEL advance(__global const float* restrict saved, __global const float* restrict volumes,
               __global const float* restrict step_factors, int cells, float share,
               __global const float* restrict inflows, __global float* restrict states) {
  FOR_EACH_VECTOR {
    store_advanced(saved, volumes, step_factors, states, cells, at, share,
                   state_at(inflows, cells, at));
  }
}
