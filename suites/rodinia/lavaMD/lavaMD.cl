// A work-group sums what the surrounding boxes, and the box itself, do to one box's particles.
// It is made of teams. Each team covers all those particles, and takes a share of the others.
//
// A particle is (v, x, y, z), and an effect is (potential, force along x, y, z).

#define TWO_ALPHA_SQUARED 0.5f

// A GPU has an instruction for exp2. native_exp would use it too, but is too rough on Intel's CPU
// runtime.
#if base_two
#define EXP exp2
#define SCALE (TWO_ALPHA_SQUARED * M_LOG2E_F)
#else
#define EXP exp
#define SCALE TWO_ALPHA_SQUARED
#endif

#define FOR_EACH_VECTOR _Pragma("unroll") for (int i = 0; i < vectors_per_item; ++i)
#define FOR_EACH_LANE _Pragma("unroll") for (int lane = 0; lane < vector_width; ++lane)

// The four numbers of vector_width particles, or of their effects.
typedef struct {
  FloatLanes v, x, y, z;
} Bundle;

// `own` is as loaded, and `scaled` is that times SCALE. The force lacks its factor of 2.
void interact(const Bundle* own, const Bundle* scaled, float4 other, float charge, Bundle* effect) {
  const floatn exponent =
      scaled->x.all * other.s1 +
      (scaled->y.all * other.s2 + (scaled->z.all * other.s3 - (scaled->v.all + SCALE * other.s0)));
  const floatn potential = charge * EXP(exponent);
  effect->v.all += potential;
  effect->x.all += potential * (own->x.all - other.s1);
  effect->y.all += potential * (own->y.all - other.s2);
  effect->z.all += potential * (own->z.all - other.s3);
}

// `particles` and `charges` hold boxes_z layers. The launch begins at their `first_layer`, and
// `effects` at their `effects_layer`.
__kernel void add_effects(__global const float4* restrict particles,
                          __global const float* restrict charges, __global float4* restrict effects,
                          __local float4* staged_particles, __local float* staged_charges,
                          __local float4* team_effects, int boxes_x, int boxes_y, int boxes_z,
                          int first_layer, int effects_layer, int per_box) {
  const int item = get_local_id(0);
  const int team_size = (per_box - 1) / (vectors_per_item * vector_width) + 1;
  const int team = item / team_size;
  const int share = (per_box - 1) / teams + 1;
  // An item that only pads the group is past the last team, and its share is empty.
  const int share_end = min((team + 1) * share, per_box);
#define OWN_INDEX ((i * team_size + item % team_size) * vector_width + lane)

  const int3 home = (int3)(get_group_id(0), get_group_id(1), get_group_id(2) + first_layer);
  const int home_first = ((home.z * boxes_y + home.y) * boxes_x + home.x) * per_box;
  Bundle own[vectors_per_item];
  Bundle scaled[vectors_per_item];
  Bundle effect[vectors_per_item];
  FOR_EACH_VECTOR {
    FOR_EACH_LANE {
      const float4 particle = particles[home_first + min(OWN_INDEX, per_box - 1)];
      own[i].v.lane[lane] = particle.s0;
      own[i].x.lane[lane] = particle.s1;
      own[i].y.lane[lane] = particle.s2;
      own[i].z.lane[lane] = particle.s3;
    }
    scaled[i].v.all = SCALE * own[i].v.all;
    scaled[i].x.all = SCALE * own[i].x.all;
    scaled[i].y.all = SCALE * own[i].y.all;
    scaled[i].z.all = SCALE * own[i].z.all;
    effect[i].v.all = effect[i].x.all = effect[i].y.all = effect[i].z.all = 0;
  }

  const int3 low = max(home - 1, (int3)0);
  const int3 span = min(home + 2, (int3)(boxes_x, boxes_y, boxes_z)) - low;
  for (int near = 0; near < span.x * span.y * span.z; ++near) {
    const int3 box = low + (int3)(near % span.x, near / span.x % span.y, near / span.x / span.y);
    const int first = ((box.z * boxes_y + box.y) * boxes_x + box.x) * per_box;
#if local_boxes
    for (int j = item; j < per_box; j += get_local_size(0)) {
      staged_particles[j] = particles[first + j];
      staged_charges[j] = charges[first + j];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    UNROLLED_LOOP(unroll_others, j, team * share, share_end, {
      const float4 other = local_boxes ? staged_particles[j] : particles[first + j];
      const float charge = local_boxes ? staged_charges[j] : charges[first + j];
      FOR_EACH_VECTOR { interact(&own[i], &scaled[i], other, charge, &effect[i]); }
    });
#if local_boxes
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
  }

  __global float4* box_effects =
      effects + (home_first - effects_layer * boxes_y * boxes_x * per_box);
  FOR_EACH_VECTOR {
    FOR_EACH_LANE {
      const float4 sum = (float4)(effect[i].v.lane[lane], 2 * effect[i].x.lane[lane],
                                  2 * effect[i].y.lane[lane], 2 * effect[i].z.lane[lane]);
      if (team < teams && OWN_INDEX < per_box) {
#if teams == 1
        box_effects[OWN_INDEX] = sum;
#else
        team_effects[team * per_box + OWN_INDEX] = sum;
#endif
      }
    }
  }
#if teams > 1
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int at = item; at < per_box; at += get_local_size(0)) {
    float4 sum = 0;
    for (int other_team = 0; other_team < teams; ++other_team) {
      sum += team_effects[other_team * per_box + at];
    }
    box_effects[at] = sum;
  }
#endif
}
