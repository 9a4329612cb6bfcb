#include "stencil/codegen/names.hpp"

#include <algorithm>

#include "core/support/text.hpp"
#include "stencil/language/builtins.hpp"

namespace portune::stencil::codegen {
namespace {

constexpr std::string_view opencl_words =
    "asm auto break case complex const constant continue default defined do else enum extern "
    "false for generic global goto if imaginary inline kernel linux local main pipe private "
    "read_only read_write register restrict return signed sizeof static struct switch true "
    "typedef typeof uniform union unix unroll unsigned vec_step void volatile while write_only "
    "aligned always_inline reqd_work_group_size event_t intptr_t ndrange_t ptrdiff_t queue_t "
    "reserve_id_t sampler_t size_t uintptr_t clk_event_t dev_image_t dev_sampler_t kernel_exec "
    "MAXFLOAT INFINITY NAN NULL "
    // The functions that stencils cannot call. Some runtimes make macros of them.
    "abs_diff acospi add_sat all any asinpi atan2pi atanpi barrier bitselect cross ctz distance "
    "dot fast_distance fast_length fast_normalize fract frexp hadd ilogb isequal isgreater "
    "isgreaterequal isless islessequal islessgreater isnormal isnotequal isordered isunordered "
    "length lgamma_r logb mad mad24 mad_hi mad_sat maxmag mem_fence memcpy memmove memset minmag "
    "modf mul24 mul_hi nan nextafter normalize pown powr prefetch printf read_mem_fence remquo "
    "rhadd rootn rotate select shuffle shuffle2 sincos sub_sat tanpi to_global to_local "
    "to_private upsample wait_group_events write_mem_fence";

constexpr std::string_view opencl_prefixes =
    "_ CL_ CLK_ CLANG_ CHAR_ DBL_ FLT_ FP_ HALF_ HUGE_ IMG_ INT_ INTTYPE LLVM_ LONG_ M_ NV_ POCL_ "
    "SCHAR_ SHRT_ UCHAR_ UINT_ ULONG_ USHRT_ ATOMIC_ MAX_WORK_DIM async_work atom_ atomic_ cl_ "
    "cles_ get_enqueued get_fence get_global get_group get_image get_local get_max_sub get_num_ "
    "get_sub_group get_work image1d_ image2d_ image3d_ memory_order memory_scope pocl_ read_image "
    "sub_group_ vload vstore work_group_ write_image";

/// What the code around the stencil defines at file scope, or passes to every function.
constexpr std::string_view frame_words =
    "idx idy idz item Item clamped compute WIDTH HEIGHT DEPTH INLINE JOIN EXPAND VECTOR LANES "
    "LANES_2 LANES_4 LANES_8 LANES_16 IN_GRID FOR_LANES CONVERT LOAD STORE STORE_ALIGNED VECTORS "
    "STEP_X EACH_ROW LANE jammed tile_row compute_jammed ROW block_size_x block_size_y "
    "block_size_z tile_size_x tile_size_y tile_size_z vector_width interleaved aligned_loads "
    "streaming_stores";

constexpr std::string_view kernel_words = "x y z i j k begin end inside group";

constexpr std::string_view type_words =
    "bool char uchar short ushort int uint long ulong half float double quad";

bool has_opencl_prefix(std::string_view name) {
  return std::ranges::any_of(split(opencl_prefixes, ' '),
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// As "float", "uint16" or our "floatv".
bool is_type_name(std::string_view word) {
  return is_one_of(word.substr(0, word.find_last_not_of("0123456789v") + 1), type_words);
}

/// As "convert_int4_sat", "native_exp", or our "shifted_float" and "float_unaligned".
bool is_of_a_family(std::string_view name) {
  const std::vector<std::string_view> words = split(name, '_');
  if (words.size() < 2) {
    return false;
  }
  if (is_one_of(words[0], "half native")) {
    return find_builtin(words[1]) || is_one_of(words[1], "divide powr recip");
  }
  return is_one_of(words[0], "as convert lanewise quotient remainder shifted square")
             ? is_type_name(words[1])
             : is_type_name(words[0]) && words[1] == "unaligned";
}

bool is_reserved_name(std::string_view name) {
  return is_one_of(name, opencl_words) || is_one_of(name, frame_words) || is_type_name(name) ||
         find_builtin(name);
}

}  // namespace

std::string Names::claim(std::string_view wanted) {
  std::string stem(wanted);
  if (has_opencl_prefix(stem) || is_of_a_family(stem)) {
    stem.insert(0, "my_");
  }
  std::string name = stem;
  for (int number = 2; is_reserved_name(name) || m_taken.contains(name); ++number) {
    name = stem + "_" + std::to_string(number);
  }
  m_taken.insert(name);
  return name;
}

std::string Names::claim_in_scope(std::string_view wanted) {
  return m_scopes.back().emplace_back(claim(wanted));
}

std::string Names::claim_in_kernel(std::string_view wanted) {
  return claim(std::string(wanted) + (is_one_of(wanted, kernel_words) ? "_2" : ""));
}

void Names::close_scope() {
  for (const std::string& name : m_scopes.back()) {
    m_taken.erase(name);
  }
  m_scopes.pop_back();
}

}  // namespace portune::stencil::codegen
