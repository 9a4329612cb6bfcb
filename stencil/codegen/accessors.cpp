#include "stencil/codegen/accessors.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "stencil/language/arithmetic.hpp"

namespace portune::stencil::codegen {
namespace {

// Only the kernel's own parameters are `restrict`. Inlining others leaves marks that hinder.
constexpr std::string_view memory_pattern = R"(${constant?#if ${constant}
#define ${space} __constant
#else
}#define ${space} __global const
${constant?#endif
}${image?#if ${image}
#define ${memory} __read_only image1d_buffer_t
#define ${argument} ${memory}
#define ${fetch}(image, at) ${texel}
#else
}#define ${memory} ${space} ${T}*
#define ${argument} ${memory} restrict
${image?#define ${fetch}(image, at) image[at]
#endif
})";

constexpr std::string_view image_pattern = R"(${!clamps?
INLINE bool ${has_row}(Item item, int y${3d?, int z}) {
  return ${3d?y >= 0 && y < HEIGHT && }${slice} >= ${lowest} && ${slice} <= ${highest};
}
}
// Where a row starts, or the nearest one that this device holds.
INLINE long ${row}(Item item, int y${3d?, int z}) {
${3d?  y = clamped(y, 0, HEIGHT - 1);
}  ${slice} = clamped(${slice}, ${lowest}, ${highest});
  return ROW(${yz} - item.${first});
}

// One pixel, which may be anywhere.
INLINE ${T} ${pixel}(${memory} image, Item item, int x, int y${3d?, int z}) {
  const long at = ${row}(item, ${yz}) + clamped(x, 0, WIDTH - 1);
  const ${T} value = ${image?${fetch}(image, at)}${!image?image[at]};
  return ${!clamps?x >= 0 && x < WIDTH && ${has_row}(item, ${yz}) ? value : 0}${clamps?value};
}

// A work-item's loads share `start` and differ by constants, so the compiler sees which are equal.
INLINE ${T}v ${load}(${memory} image, long start, long offset) {
${image?#if ${image}
  ${T}v loaded;
  FOR_LANES(i) LANE(${T}, loaded, i) = ${fetch}(image, (int)start + (int)(offset + i));
  return loaded;
#else
}  return LOAD(${space} ${T}, image + start + offset);
${image?#endif
}}
)";

constexpr std::string_view near_pattern = R"(
// A vector at a multiple of vector_width, under the boundary rule. The offsets are from the
// work-item's first pixel. It has no branches, so all the reads that overlap it can share it.
INLINE ${T}v ${vector}(${memory} image, Item item, int dx, int dy${3d?, int dz}) {
  const int x = item.x + dx, y = item.y + dy${3d?, z = item.z + dz};
  ${T}v loaded;
#if WIDTH < vector_width
  FOR_LANES(i) LANE(${T}, loaded, i) = ${pixel}(image, item, x + i, ${yz});
  return loaded;
#else
  const bool before = dx < 0 && x < 0;
  const bool after = (dx > (tile_size_x - 1) * STEP_X || item.edge) && x > WIDTH - vector_width;
  const int start = before ? 0 : after ? WIDTH - vector_width : x;
  const long at = (item.edge ? ${row}(item, ${yz}) : ROW(${own} - item.${first})) + start;
  const long offset = item.edge ? 0 : ROW(${dyz});
#if WIDTH % vector_width == 0${image? && !${image}}
  loaded = *(${space} ${T}v*)(image + at + offset);
#else
  loaded = ${load}(image, at, offset);
#endif
  const ${T}v left = ${clamps?LANE(${T}, loaded, 0)}${!clamps?0};
  const ${T}v right = ${clamps?LANE(${T}, loaded, vector_width - 1)}${!clamps?0};
  const ${T}v last = WIDTH % vector_width == 0 || x >= WIDTH
      ? right : shifted_${T}(loaded, right, vector_width - WIDTH % vector_width);
  const ${T}v value = before ? left : after ? last : loaded;
  return ${!clamps?!item.edge || ${has_row}(item, ${yz}) ? value : (${T}v)(0)}${clamps?value};
#endif
}
${local?
#if ${local}
// The work-group's tile with its halo. A column is a vector.
#define ${columns} (block_size_x * tile_size_x + VECTORS(${before_x}) + VECTORS(${after_x}))
#define ${rows} (block_size_y * tile_size_y + ${before_y} + ${after_y})
#define ${slices} ${3d?(block_size_z * tile_size_z + ${before_z} + ${after_z})}${!3d?1}

// `group` stands at the work-group's first pixel.
INLINE void ${stage}(${memory} image, Item group, __local ${T}v* tile) {
  const int items = block_size_x * block_size_y${3d? * block_size_z};
  const int own = (int)(${3d?(get_local_id(2) * block_size_y + get_local_id(1))}${!3d?get_local_id(1)} * block_size_x + get_local_id(0));
  for (int at = own; at < ${slices} * ${rows} * ${columns}; at += items) {
    const int dx = (at % ${columns} - VECTORS(${before_x})) * vector_width;
    const int dy = at / ${columns}${3d? % ${rows}} - ${before_y};
${3d?    const int dz = at / (${columns} * ${rows}) - ${before_z};
}    tile[at] = ${vector}(image, group, dx, ${dyz});
  }
}

// How far apart two pixels are in the tile.
INLINE int ${in_tile}(int dx, int dy${3d?, int dz}) {
  return ${3d?(dz * ${rows} + dy)}${!3d?dy} * ${columns} * vector_width + dx;
}
#endif
}
// The offsets are from the pixel at hand.
INLINE ${T}v ${read}(${memory} image, Item item, int dx, int dy${3d?, int dz}) {
  const int by = dx & (vector_width - 1);
  dx += item.dx, dy += item.dy${3d?, dz += item.dz};
  const int low = dx - by, high = by == 0 ? low : low + vector_width;
${local?#if ${local}
  if (!aligned_loads) return LOAD(__local const ${T}, item.${tile} + ${in_tile}(dx, ${dyz}));
  return shifted_${T}(*(__local const ${T}v*)(item.${tile} + ${in_tile}(low, ${dyz})),
                      *(__local const ${T}v*)(item.${tile} + ${in_tile}(high, ${dyz})), by);
#else
}  if (!aligned_loads && !item.edge) {
    return ${load}(image, ROW(${own} - item.${first}) + item.x, ROW(${dyz}) + dx);
  }
  return shifted_${T}(${vector}(image, item, low, ${dyz}), ${vector}(image, item, high, ${dyz}), by);
${local?#endif
}}
#define ${name}(x, ${yz}) ${read}(${name}, item, (x) - idx, (y) - idy${3d?, (z) - idz})
)";

constexpr std::string_view far_pattern = R"(
INLINE ${T}v ${read}(${memory} image, Item item, int x, int y${3d?, int z}) {
  if (vector_width > 1 && x >= 0 && x <= WIDTH - vector_width${!clamps? && ${has_row}(item, ${yz})}) {
    return ${load}(image, ${row}(item, ${yz}), x);
  }
  ${T}v loaded;
  FOR_LANES(i) LANE(${T}, loaded, i) = ${pixel}(image, item, (int)(x + (uint)i), ${yz});
  return loaded;
}
#define ${name}(x, ${yz}) ${read}(${name}, item, x, ${yz})
)";

constexpr std::string_view image_gather_pattern = R"(
INLINE ${T}v ${gather}(${memory} image, Item item, intv x, intv y${3d?, intv z}) {
  ${T}v gathered;
  FOR_LANES(i) LANE(${T}, gathered, i) = ${pixel}(image, item, LANE(int, x, i), LANE(int, y, i)${3d?, LANE(int, z, i)});
  return gathered;
}
)";

constexpr std::string_view array_gather_pattern = R"(
INLINE ${T}v ${gather}(${memory} array, intv index) {
  ${T}v gathered;
  FOR_LANES(i) LANE(${T}, gathered, i) = array[clamped(LANE(int, index, i), 0, ${last})];
  return gathered;
}
)";

constexpr std::string_view output_pattern = R"(#define ${argument} __global ${T}* restrict

INLINE __global ${T}* ${pixel}(__global ${T}* image, Item item) {
  return image + (ROW(${own} - item.${first}) + item.x) + (ROW(item.dy${3d?, item.dz}) + item.dx);
}
${keeps?
INLINE ${T}v ${load}(__global const ${T}* pixels, Item item) {
  if (WIDTH % vector_width == 0) return *(__global const ${T}v*)pixels;
  if (!item.edge || item.x + item.dx <= WIDTH - vector_width) return LOAD(__global const ${T}, pixels);
  ${T}v loaded;
  FOR_LANES(i) LANE(${T}, loaded, i) = i < WIDTH % vector_width ? pixels[i] : 0;
  return loaded;
}
}
INLINE void ${store}(__global ${T}* pixels, Item item, ${T}v value) {
  if (WIDTH % vector_width == 0) {
    STORE_ALIGNED(value, (__global ${T}v*)pixels);
  } else if (!item.edge || item.x + item.dx <= WIDTH - vector_width) {
    STORE(__global ${T}, value, pixels);
  } else {
    FOR_LANES(i) if (i < WIDTH % vector_width) pixels[i] = LANE(${T}, value, i);
  }
}
)";

/// How one element comes out of an OpenCL image. A 64-bit one is two of its pixels.
std::string texel_text(ElementType type) {
  if (size_of(type) == 8) {
    return fmt::format(
        "as_{}((uint2)(read_imageui(image, 2 * (int)(at)).x, "
        "read_imageui(image, 2 * (int)(at) + 1).x))",
        spelling(type));
  }
  const char* kind = !is_integer(type) ? "f" : is_signed(type) ? "i" : "ui";
  return fmt::format("read_image{}(image, (int)(at)).x", kind);
}

/// The slices that a part's buffer is sure to hold. No pixel reads others of the grid.
void add_held_slices(Fields& fields, const Design& design, std::size_t argument) {
  const std::size_t axis = design.axes() - 1;
  const std::string_view extent = axis == 2 ? "DEPTH" : "HEIGHT";
  const auto& offsets = design.analysis.arguments[argument].footprint[axis];
  fields["slice"] = axis == 2 ? "z" : "y";
  fields["lowest"] = offsets ? fmt::format("max(item.begin - {}, 0)", -offsets->low) : "0";
  fields["highest"] = offsets ? fmt::format("min(item.end + {}, {}) - 1", offsets->high, extent)
                              : fmt::format("{} - 1", extent);
}

std::string input_accessors(const Design& design, std::size_t argument, Needs& needs) {
  const StencilArgument& input = design.stencil.arguments[argument];
  const ElementType type = design.stencil.variable(input).type;
  const bool is_near = design.arguments[argument].is_near;
  Fields fields = fields_of(design, argument);
  fields["clamps"] = flag(input.boundary == Boundary::clamped);
  fields["yz"] = design.axes() == 3 ? "y, z" : "y";
  fields["dyz"] = design.axes() == 3 ? "dy, dz" : "dy";
  add_held_slices(fields, design, argument);
  needs.vocabulary.add_vector(type);
  if (is_near) {
    needs.vocabulary.add_shifter(type);
  }
  return fill(image_pattern, fields) + fill(is_near ? near_pattern : far_pattern, fields);
}

std::string gatherer(const Design& design, VariableId id, Needs& needs) {
  const Variable& variable = design.stencil.variables[id];
  const std::string type(spelling(variable.type));
  Fields fields = variable.storage == Storage::argument
                      ? fields_of(design, argument_index(id))
                      : Fields{{"T", type}, {"memory", "__constant " + type + "*"}};
  fields["gather"] = design.gather_names.at(id);
  fields["last"] = std::to_string(design.length_of(id) - 1);
  needs.vocabulary.add_vector(variable.type);
  return fill(variable.shape == Shape::image ? image_gather_pattern : array_gather_pattern, fields);
}

}  // namespace

Fields fields_of(const Design& design, std::size_t argument) {
  const StencilArgument& declared = design.stencil.arguments[argument];
  const ArgumentDesign& choices = design.arguments[argument];
  Fields fields(choices.names.begin(), choices.names.end());
  fields.insert(
      {{"name", design.variable_names[declared.variable]},
       {"T", std::string(spelling(design.stencil.variable(declared).type))},
       {"texel", texel_text(design.stencil.variable(declared).type)},
       {"own", design.axes() == 3 ? "item.y, item.z" : "item.y"},
       {"local", choices.local.parameter},
       {"image", choices.image.parameter},
       {"constant", choices.constant.parameter},
       {"keeps", flag(declared.read || !design.analysis.arguments[argument].always_written)},
       {"3d", flag(design.axes() == 3)}});
  for (std::size_t axis = 0; choices.is_near && axis < design.axes(); ++axis) {
    const auto [before, after] = design.reach(argument, axis);
    fields[fmt::format("before_{}", "xyz"[axis])] = std::to_string(before);
    fields[fmt::format("after_{}", "xyz"[axis])] = std::to_string(after);
  }
  return fields;
}

std::string write_accessors(const Design& design, Needs& needs) {
  std::string text;
  for (std::size_t index = 0; index < design.arguments.size(); ++index) {
    const StencilArgument& argument = design.stencil.arguments[index];
    const Variable& variable = design.stencil.variable(argument);
    if (variable.shape == Shape::scalar) {
      continue;
    }
    text += fmt::format("\n// ---- {} ----\n\n", design.variable_names[argument.variable]);
    text += fill(argument.written ? output_pattern : memory_pattern, fields_of(design, index));
    if (argument.written) {
      needs.vocabulary.add_vector(variable.type);
    } else if (variable.shape == Shape::image && argument.read) {
      text += input_accessors(design, index, needs);
    }
  }
  for (const VariableId id : needs.gathered) {
    text += gatherer(design, id, needs);
  }
  return text;
}

}  // namespace portune::stencil::codegen
