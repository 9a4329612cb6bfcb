#include "devices/probe/kernels.hpp"

#include <fmt/core.h>

namespace portune::devices::probe {
namespace {

constexpr const char* opencl_prelude = R"(
#define KERNEL __kernel void
#define GLOBAL __global
#define LOCAL __local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define MEMBER ((uint)get_local_id(0))
#define MEMBERS ((uint)get_local_size(0))
#define GROUP ((uint)get_group_id(0))
#define GROUPS ((uint)get_num_groups(0))
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define HAS_DOUBLES
#endif
)";

constexpr const char* cuda_prelude = R"(
#define KERNEL extern "C" __global__ void
#define GLOBAL
#define LOCAL __shared__
#define BARRIER __syncthreads()
#define MEMBER threadIdx.x
#define MEMBERS blockDim.x
#define GROUP blockIdx.x
#define GROUPS gridDim.x
#define HAS_DOUBLES
#define as_uint __float_as_uint
#define mad(x, y, z) ((x) * (y) + (z))
typedef unsigned int uint;
__device__ inline void operator+=(uint4& sum, uint4 more) {
  sum.x += more.x, sum.y += more.y, sum.z += more.z, sum.w += more.w;
}
)";

constexpr const char* common = R"(
// Each work-item leaves a word in `out` that depends on all of its work and on the launch's salt.
#define COMMON GLOBAL Pack* packs, GLOBAL uint* out, uint rounds, uint salt
#define WORDS ((GLOBAL uint*)packs)
#define ITEM (GROUP * MEMBERS + MEMBER)
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define SUM4(v) ((v).x + (v).y + (v).z + (v).w)
#define SUM16(v) SUM4((v).s0123 + (v).s4567 + (v).s89ab + (v).scdef)

#if IS_CPU
typedef uint16 Pack;
#define SUM_OF_PACK SUM16
#else
typedef uint4 Pack;
#define SUM_OF_PACK SUM4
#endif

KERNEL nothing(COMMON) {
  if (GROUP == GROUPS - 1) out[0] = salt;
}
)";

constexpr const char* memory_kernels = R"(
KERNEL fill(COMMON, uint count) {
  const uint share = count / GROUPS;
#if IS_CPU
  const uint first = GROUP * share + MEMBER * (share / MEMBERS), stride = 1;
#else
  const uint first = GROUP * share + MEMBER, stride = MEMBERS;
#endif
  for (uint i = 0; i < share / MEMBERS; ++i) {
    WORDS[first + i * stride] = (first + i * stride) * WORD_FACTOR + WORD_ADDEND;
  }
  out[ITEM] = salt;
}

// Each run of `stride` work-items reads LOADS such runs of packs.
KERNEL read_global(COMMON, uint mask, uint stride) {
  GLOBAL const Pack* first = packs + (((ITEM & -stride) * LOADS + (ITEM & (stride - 1))) & mask);
  Pack sum = *first;
  UNROLLED for (uint i = 1; i < LOADS; ++i) sum += first[i * stride];
  out[ITEM] = SUM_OF_PACK(sum) + salt;
}

// A group has one load of each work-item under way. Each launch goes on where the last one ended.
KERNEL trickle(COMMON, uint mask, uint share) {
  const uint first = GROUP * share + salt * rounds * MEMBERS + MEMBER;
  uint sum = salt;
  ROLLED for (uint round = 0; round < rounds; ++round) {
    const Pack pack = packs[(first + round * MEMBERS) & mask];
    sum += SUM_OF_PACK(pack);
    BARRIER;
  }
  out[ITEM] = sum;
}

KERNEL read_local(COMMON) {
  LOCAL Pack tile[TILE];
  for (uint i = MEMBER; i < TILE; i += MEMBERS) tile[i] = packs[i];
  BARRIER;
  Pack sum = tile[0];
  ROLLED for (uint round = 0; round < rounds; ++round) {
    const uint first = (MEMBER + round * salt) % (TILE / 2);
    UNROLLED for (uint i = 0; i < LOADS; ++i) sum += tile[first + i * (TILE / 2 / LOADS)];
  }
  out[ITEM] = SUM_OF_PACK(sum) + salt;
}

KERNEL chase_global(COMMON, uint mask) {
  uint at = salt * salt * WORD_FACTOR & mask;
  for (uint round = 0; round < rounds; ++round) at = WORDS[at] & mask;
  out[ITEM] = at;
}

KERNEL chase_local(COMMON) {
  LOCAL uint tile[TILE];
  for (uint i = MEMBER; i < TILE; i += MEMBERS) tile[i] = WORDS[i] % TILE;
  BARRIER;
  uint at = salt % TILE;
  for (uint round = 0; round < rounds; ++round) at = tile[at];
  out[ITEM] = at + salt;
}
)";

constexpr const char* arithmetic_kernels = R"(
// A CPU wants its values in vectors, and a GPU has none.
#if IS_CPU
#define LANES 16
#define VECTOR(T) T##16
#define LANE_NUMBERS(T) (T##16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define SUM_OF_LANES SUM16
#else
#define LANES 1
#define VECTOR(T) T
#define LANE_NUMBERS(T) 0
#define SUM_OF_LANES(v) (v)
#endif
#define PLAIN(x, y, z) ((x) * (y) + (z))
#define FLOAT_BITS(x) as_uint((float)(x))

// A round takes `values` consecutive numbers through STEPS multiply-adds, and adds them up.
#define MULTIPLY_ADD(name, T, Factor, values, step, to_word)                             \
  KERNEL name(COMMON, Factor given) {                                                    \
    const VECTOR(T) factor = (T)given, addend = (T)(salt % 256 + 1);                     \
    VECTOR(T) first = LANE_NUMBERS(T) + (T)MEMBER, total = 0;                            \
    ROLLED for (uint round = 0; round < rounds; ++round) {                               \
      VECTOR(T) v[values / LANES];                                                       \
      UNROLLED for (uint i = 0; i < values / LANES; ++i) v[i] = first + (T)(i * LANES);  \
      ROLLED for (uint done = 0; done < STEPS; done += UNROLLED_STEPS) {                 \
        UNROLLED for (uint j = 0; j < UNROLLED_STEPS; ++j) {                             \
          UNROLLED for (uint i = 0; i < values / LANES; ++i) {                           \
            v[i] = step(v[i], factor, addend);                                           \
          }                                                                              \
        }                                                                                \
      }                                                                                  \
      UNROLLED for (uint i = 1; i < values / LANES; ++i) v[0] += v[i];                   \
      total += v[0];                                                                     \
      first += (T)1;                                                                     \
    }                                                                                    \
    out[ITEM] = to_word(SUM_OF_LANES(total));                                            \
  }

// A GPU spends an issue slot on each of a loop's own instructions.
#define UNROLLED_STEPS (IS_CPU ? 16 : 64)
MULTIPLY_ADD(fp32, float, float, VALUES, mad, FLOAT_BITS)
MULTIPLY_ADD(int32, uint, uint, VALUES, PLAIN, (uint))
#ifdef HAS_DOUBLES
MULTIPLY_ADD(fp64, double, float, VALUES, mad, FLOAT_BITS)
#endif
#if IS_CPU
MULTIPLY_ADD(fp32_interleaved_4, float, float, 4 * VALUES, PLAIN, FLOAT_BITS)
MULTIPLY_ADD(fp32_interleaved_8, float, float, 8 * VALUES, PLAIN, FLOAT_BITS)
#endif

// One dependent chain. The barrier lets a CPU's compiler put neighbouring work-items in a vector.
KERNEL lockstep(COMMON, float factor) {
  float value = MEMBER;
  ROLLED for (uint round = 0; round < rounds; ++round) {
    const float addend = salt % 256 + round + 1;
    UNROLLED for (uint i = 0; i < LOCKSTEP_STEPS; ++i) value = value * factor + addend;
    BARRIER;
  }
  out[ITEM] = as_uint(value);
}
)";

}  // namespace

Program kernels_for(const DeviceInfo& device) {
  const std::string constants = fmt::format(
      "#define IS_CPU {:d}\n#define WORD_FACTOR {}u\n#define WORD_ADDEND {}u\n#define LOADS {}\n"
      "#define TILE {}\n#define VALUES {}\n#define STEPS {}\n#define LOCKSTEP_STEPS {}\n",
      device.is_cpu(), word_factor, word_addend, loads_per_item, tile_length, values_per_item,
      steps_per_round, lockstep_steps);
  const char* prelude = device.language == Language::cuda ? cuda_prelude : opencl_prelude;
  return {.source = constants + prelude + common + memory_kernels + arithmetic_kernels};
}

}  // namespace portune::devices::probe
