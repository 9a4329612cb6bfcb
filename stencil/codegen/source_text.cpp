#include "stencil/codegen/source_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "stencil/codegen/accessors.hpp"
#include "stencil/codegen/function_writer.hpp"
#include "stencil/codegen/jamming.hpp"

namespace portune::stencil::codegen {
namespace {

constexpr std::string_view source_pattern =
    R"(// The stencil '${kernel}', as portune compiles it for a grid of ${extent}.
// Its own code is under "The stencil". Define these parameters, whose defaults are shown:
${defaults}${doubles?
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
}
#define WIDTH ${width}
#define HEIGHT ${height}
${3d?#define DEPTH ${depth}
}
#define INLINE static inline __attribute__((always_inline))
#define JOIN(a, b) a##b
#define EXPAND(a, b) JOIN(a, b)
#define FOR_LANES(i) _Pragma("unroll") for (int i = 0; i < vector_width; i++)
#define VECTORS(pixels) ((pixels + vector_width - 1) / vector_width)
#define ROW(y${3d?, z}) (${3d?((long)(z) * HEIGHT + (y))}${!3d?(long)(y)} * WIDTH)
// From one of a work-item's vectors to the next.
#define STEP_X (interleaved ? block_size_x * vector_width : vector_width)

// A vector, such as a floatv, has a lane for each of vector_width neighbours along x.
#if vector_width == 1
#define VECTOR(name) name
#else
#define VECTOR(name) EXPAND(name, vector_width)
#define LANES_2 (int2)(0, 1)
#define LANES_4 (int4)(0, 1, 2, 3)
#define LANES_8 (int8)(LANES_4, LANES_4 + 4)
#define LANES_16 (int16)(LANES_8, LANES_8 + 8)
#define LANES (EXPAND(LANES_, vector_width))
#define IN_GRID(item) (item.x + item.dx + LANES < WIDTH)
#endif

// Clang's own operations stay whole. A runtime's library may take vectors apart.
#if vector_width == 1 || defined(__clang__)
#define LOAD(type, from) (*(type##_unaligned*)(from))
#define STORE(type, value, to) (*(type##_unaligned*)(to) = (value))
#define CONVERT(type, value) __builtin_convertvector(value, type##v)
#else
#define LOAD(type, from) VECTOR(vload)(0, from)
#define STORE(type, value, to) VECTOR(vstore)(value, 0, to)
#define CONVERT(type, value) VECTOR(convert_##type)(value)
#endif
#if vector_width == 1
#define LANE(type, vector, i) (vector)
#elif defined(__clang__)
#define LANE(type, vector, i) (vector)[i]
#else
#define LANE(type, vector, i) ((type*)&(vector))[i]
#endif
#if streaming_stores && defined(__clang__)
#define STORE_ALIGNED(value, to) __builtin_nontemporal_store(value, to)
#else
#define STORE_ALIGNED(value, to) (*(to) = (value))
#endif

${vocabulary}
INLINE int clamped(int value, int low, int high) {
  return value < low ? low : value > high ? high : value;
}

// Where a work-item is.
typedef struct {
  int x, y${3d?, z};  // Its first pixel
  int dx, dy${3d?, dz};  // From there to the vector at hand
  int begin, end;  // The ${slices} that this launch computes
  bool edge;  // Whether reads need bounds checks. It is a constant wherever it is tested
${members}} Item;
${accessors}
// ---- The stencil ----
${constants}${functions}
// ---- The kernel ----

INLINE void compute(${parameters}) {
${loads}  ${body};
${stores}}
${jams?
#if jammed
INLINE void compute_jammed(${parameters}) {
${jammed_loads}  ${jammed_body};
${jammed_stores}}
#endif
}
__kernel __attribute__((reqd_work_group_size(block_size_x, block_size_y, ${3d?block_size_z}${!3d?1})))
void ${kernel}(
    ${signature}) {
  Item group = {
      .x = (int)get_group_id(0) * (block_size_x * tile_size_x * vector_width),
      .y = ${!3d?begin + }(int)get_group_id(1) * (block_size_y * tile_size_y),
${3d?      .z = begin + (int)get_group_id(2) * (block_size_z * tile_size_z),
}      .begin = begin, .end = end, .edge = true${firsts}};
  const int x = (int)get_local_id(0) * (interleaved ? 1 : tile_size_x) * vector_width;
  const int y = (int)get_local_id(1) * tile_size_y;
${3d?  const int z = (int)get_local_id(2) * tile_size_z;
}  Item item = group;
  item.x += x, item.y += y${3d?, item.z += z};
${staging}
  // Aligned loads see to the left and right edges themselves.
  const bool inside =
      item.x >= (aligned_loads ? 0 : ${before_x}) &&
      item.x + (tile_size_x - 1) * STEP_X + vector_width <= WIDTH - (aligned_loads ? 0 : ${after_x}) &&
      item.y >= ${before_y} && item.y + tile_size_y <= ${!3d?min(end, HEIGHT - ${after_y})}${3d?HEIGHT - ${after_y} &&
      item.z >= ${before_z} && item.z + tile_size_z <= min(end, DEPTH - ${after_z})};
  if (inside) {
    // Unrolled, so that the work-item's pixels share loads and whatever else they have in common.
    item.edge = false;
${3d?    #pragma unroll
    for (int k = 0; k < tile_size_z; k++)
}    #pragma unroll
    for (int j = 0; j < ${jams?(jammed ? 1 : tile_size_y)}${!jams?tile_size_y}; j++)
    #pragma unroll
    for (int i = 0; i < tile_size_x; i++) {
      item.dx = i * STEP_X, item.dy = j${3d?, item.dz = k};
${jams?#if jammed
      compute_jammed(${arguments});
#else
}      compute(${arguments});
${jams?#endif
}    }
  } else {
${3d?    #pragma unroll 1
    for (int k = 0; k < tile_size_z && item.z + k < end; k++)
}    #pragma unroll 1
    for (int j = 0; j < tile_size_y && item.y + j < ${3d?HEIGHT}${!3d?end}; j++)
    #pragma unroll 1
    for (int i = 0; i < tile_size_x && item.x + i * STEP_X < WIDTH; i++) {
      item.dx = i * STEP_X, item.dy = j${3d?, item.dz = k};
      compute(${arguments});
    }
  }
}
)";

constexpr std::string_view forms_pattern = R"(
#if vector_width == 1
${scalar}
#else
${vector}
#endif
${jammed?
#if jammed

// The same for all of a work-item's rows at once.
#define EACH_ROW _Pragma("unroll") \
  for (int tile_row = 0, idy = item.y; item.dy = tile_row % tile_size_y, tile_row < tile_size_y; tile_row++, idy++)
${jammed}
#endif
})";

constexpr std::string_view staging_pattern = R"(#if ${local}
  __local ${T}v ${tile}[${slices} * ${rows} * ${columns}];
  ${stage}(${name}, group, ${tile});
  item.${tile} = (__local const ${T}*)${tile} +
      ${in_tile}(x + VECTORS(${before_x}) * vector_width, y + ${before_y}${3d?, z + ${before_z}});
#endif
)";

std::string constants_text(const Design& design, const Needs& needs) {
  std::string text;
  for (const VariableId id : needs.constants) {
    const Variable& variable = design.stencil.variables[id];
    std::vector<std::string> values;
    for (const Number& value :
         design.is_passed(id) ? variable.values : std::vector{design.givens.values.at(id)}) {
      values.push_back(literal_text(value, variable.type));
    }
    text += fmt::format("__constant {} {}", spelling(variable.type), design.variable_names[id]);
    text += variable.shape == Shape::array
                ? fmt::format("[{}] = {{{}}};\n", values.size(), fmt::join(values, ", "))
                : fmt::format(" = {};\n", values.front());
  }
  return text.empty() ? "" : "\n" + text;
}

std::string functions_text(const Design& design, Needs& needs) {
  std::string scalar = write_functions(design, Lanes(design.stencil), needs);
  if (!design.lanes) {
    return scalar;
  }
  const std::string vector = write_functions(design, *design.lanes, needs);
  return fill(forms_pattern,
              {{"scalar", scalar},
               {"vector", vector},
               {"jammed", can_jam(design) ? write_jammed_function(design, needs) : ""}});
}

/// Fills in `compute`, which takes one vector from the stencil's function to the images.
void add_computation(Fields& fields, const Design& design) {
  const Usage& usage = design.usage.back();
  std::vector<std::string> parameters{"Item item"};
  std::vector<std::string> arguments{"item"};
  std::vector<std::string> handed{"item"};
  for (const VariableId id : usage.arguments) {
    if (!design.is_passed(id)) {
      continue;
    }
    const Fields own = fields_of(design, argument_index(id));
    arguments.push_back(own.at("name"));
    if (design.stencil.arguments[argument_index(id)].written) {
      parameters.push_back(fill("__global ${T}* ${name}", own));
      handed.push_back(own.at("value"));
      const std::string load =
          fill("${keeps?${load}(${pixel}(${name}, item), item)}${!keeps?0}", own);
      const std::string store = fill("${store}(${pixel}(${name}, item), item, ${value}", own);
      fields["loads"] += fill("  ${T}v ${value}[1] = {" + load + "};\n", own);
      fields["stores"] += "  " + store + "[0]);\n";
      fields["jammed_loads"] += fill(
          "  ${T}v ${value}[tile_size_y];\n  EACH_ROW ${value}[tile_row] = " + load + ";\n", own);
      fields["jammed_stores"] += "  EACH_ROW " + store + "[tile_row]);\n";
    } else {
      parameters.push_back(fill("${memory} ${name}", own));
      handed.push_back(own.at("name"));
    }
  }
  fields["parameters"] = fmt::to_string(fmt::join(parameters, ", "));
  fields["arguments"] = fmt::to_string(fmt::join(arguments, ", "));
  fields["body"] = fmt::format("{}({})", design.function_names.back(), fmt::join(handed, ", "));
  fields["jammed_body"] = fmt::format("{}({})", design.jammed_name, fmt::join(handed, ", "));
  fields["jams"] = flag(can_jam(design));
}

/// Fills in the kernel's parameters, and what it does with them before it computes.
void add_entry(Fields& fields, const Design& design, std::span<const KernelArgument> arguments) {
  std::vector<std::string> signature;
  std::string staging;
  std::vector<std::string> staged;
  for (const KernelArgument& argument : arguments) {
    const Fields own = fields_of(design, argument.argument);
    const bool is_buffer = argument.role == KernelArgument::Role::buffer;
    signature.push_back(fmt::format(
        "{} {}", is_buffer ? own.at("argument") : spelling(argument.type), argument.name));
    if (argument.role == KernelArgument::Role::first_held) {
      fields["members"] += fill("  int ${first};  // Where the buffer of '${name}' starts\n", own);
      fields["firsts"] += fill(",\n      .${first} = ${first}", own);
    } else if (is_buffer && !own.at("local").empty()) {
      fields["members"] +=
          fill("  __local const ${T}* ${tile};  // Its first pixel in local memory\n", own);
      staging += fill(staging_pattern, own);
      staged.push_back(own.at("local"));
    }
  }
  fields["staging"] = "";
  if (!staged.empty()) {
    fields["staging"] = fmt::format("{}#if {}\n  barrier(CLK_LOCAL_MEM_FENCE);\n#endif\n", staging,
                                    fmt::join(staged, " || "));
  }
  fields["signature"] = fmt::to_string(fmt::join(signature, ",\n    "));
}

/// Fills in how near to each edge a pixel can be and read without checks.
void add_margins(Fields& fields, const Design& design) {
  for (std::size_t axis = 0; axis < design.axes(); ++axis) {
    std::int64_t before = 0;
    std::int64_t after = 0;
    for (std::size_t index = 0; index < design.arguments.size(); ++index) {
      if (design.arguments[index].is_near) {
        before = std::max(before, design.reach(index, axis)[0]);
        after = std::max(after, design.reach(index, axis)[1]);
      }
    }
    fields[fmt::format("before_{}", "xyz"[axis])] = std::to_string(before);
    fields[fmt::format("after_{}", "xyz"[axis])] = std::to_string(after);
  }
}

bool uses_doubles(const Stencil& stencil) {
  bool found = std::ranges::count(stencil.variables, ElementType::float64, &Variable::type) > 0;
  for (const Function& function : stencil.functions) {
    for_each_expression(function.body, [&](const Expression& expression) {
      found |= expression.type == ElementType::float64;
    });
  }
  return found;
}

}  // namespace

std::string write_source(const Design& design, std::span<const KernelArgument> arguments,
                         std::span<const Parameter> parameters) {
  const auto [width, height, depth] = design.extent;
  Fields fields{
      {"kernel", design.kernel_name},
      {"extent", fmt::to_string(fmt::join(std::span(design.extent).first(design.axes()), " x "))},
      {"width", std::to_string(width)},
      {"height", std::to_string(height)},
      {"depth", std::to_string(depth)},
      {"3d", flag(design.axes() == 3)},
      {"slices", design.axes() == 3 ? "slices" : "rows"},
      {"doubles", flag(uses_doubles(design.stencil))}};
  for (const Parameter& parameter : parameters) {
    fields["defaults"] += fmt::format("//   {} = {}\n", parameter.name,
                                      std::get<std::int64_t>(*parameter.default_value));
  }
  // Each piece records what those before it in the source must define.
  Needs needs;
  fields["functions"] = functions_text(design, needs);
  fields["constants"] = constants_text(design, needs);
  fields["accessors"] = write_accessors(design, needs);
  fields["vocabulary"] = needs.vocabulary.definitions();
  add_computation(fields, design);
  add_entry(fields, design, arguments);
  add_margins(fields, design);
  return fill(source_pattern, fields);
}

}  // namespace portune::stencil::codegen
