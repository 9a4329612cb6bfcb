#include "stencil/codegen/design.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/workload/element.hpp"

namespace portune::stencil::codegen {
namespace {

/// With a wider halo, a tile would be mostly halo, and much of a grid would be edge.
constexpr std::int64_t farthest_near = 64;
/// ImageCL's rule: a shorter array is a candidate for constant memory without being named as one.
constexpr std::int64_t short_array = 256;

bool is_near_footprint(const Footprint& footprint) {
  return std::ranges::all_of(footprint, [](const auto& offsets) {
    return offsets && offsets->low >= -farthest_near && offsets->high <= farthest_near;
  });
}

bool has_halo(const Footprint& footprint) {
  return std::ranges::any_of(footprint,
                             [](const auto& offsets) { return offsets->low < offsets->high; });
}

std::int64_t elements_of(const Design& design, std::size_t index) {
  const Variable& variable = design.stencil.variable(design.stencil.arguments[index]);
  if (variable.shape == Shape::image) {
    return design.extent[0] * design.extent[1] * design.extent[2];
  }
  const std::optional<std::int64_t> length = design.analysis.arguments[index].length;
  if (!length && design.stencil.arguments[index].read) {
    design.stencil.source.refuse(variable.place,
                                 fmt::format("the length of '{}' is not known", variable.name));
  }
  return length.value_or(1);
}

void offer_memories(Design& design, std::size_t index) {
  const StencilArgument& argument = design.stencil.arguments[index];
  const Variable& variable = design.stencil.variable(argument);
  const Footprint& footprint = design.analysis.arguments[index].footprint;
  const MemoryDirectives& asked = argument.memory;
  ArgumentDesign& choices = design.arguments[index];
  const auto offer = [&](MemoryChoice& choice, std::string_view kind, bool forced, bool suits) {
    if (forced || suits) {
      choice = {design.names.claim(fmt::format("{}_{}", variable.name, kind)), forced};
    }
  };

  const bool is_image = variable.shape == Shape::image;
  choices.is_near = is_image && is_near_footprint(footprint);
  if (asked.local && !choices.is_near) {
    design.stencil.source.refuse(
        variable.place,
        fmt::format("'{}' cannot be in local memory, since it may be read more than "
                    "{} pixels away",
                    variable.name, farthest_near));
  }
  const std::int64_t bytes = choices.elements * static_cast<std::int64_t>(size_of(variable.type));
  if (asked.constant && bytes > least_constant_bytes) {
    design.stencil.source.refuse(variable.place,
                                 fmt::format("'{}' has {} bytes, and constant memory holds {}",
                                             variable.name, bytes, least_constant_bytes));
  }
  const bool is_free = !asked.local && !asked.image && !asked.constant;
  const bool is_candidate =
      asked.constant_candidate || (!is_image && choices.elements < short_array);
  offer(choices.local, "local", asked.local, is_free && choices.is_near && has_halo(footprint));
  offer(choices.image, "image", asked.image, is_free && is_image);
  offer(choices.constant, "constant", asked.constant,
        !asked.image && is_candidate && bytes <= least_constant_bytes);
}

void design_argument(Design& design, std::size_t index) {
  const StencilArgument& argument = design.stencil.arguments[index];
  const Variable& variable = design.stencil.variable(argument);
  ArgumentDesign& choices = design.arguments[index];
  if (variable.shape == Shape::scalar) {
    return;
  }
  choices.elements = elements_of(design, index);
  if (argument.read && !argument.written) {
    offer_memories(design, index);
  }
  for (const char* role :
       {"memory", "space", "argument", "first", "tile", "in_tile", "columns", "rows", "slices",
        "row", "has_row", "fetch", "pixel", "load", "vector", "read", "stage", "store", "value"}) {
    choices.names[role] = design.names.claim(fmt::format("{}_{}", variable.name, role));
  }
}

/// The user's names come first, so that it is ours that give way.
void name_globals(Design& design) {
  const Stencil& stencil = design.stencil;
  design.variable_names = {"idx", "idy", "idz"};
  design.variable_names.resize(stencil.variables.size());
  for (const StencilArgument& argument : stencil.arguments) {
    design.variable_names[argument.variable] =
        design.names.claim_in_kernel(stencil.variable(argument).name);
  }
  design.kernel_name = design.names.claim_in_kernel(stencil.entry().name);
  for (VariableId id = 0; id < stencil.variables.size(); ++id) {
    if (stencil.variables[id].storage == Storage::constant) {
      design.variable_names[id] = design.names.claim(stencil.variables[id].name);
    }
  }
  for (const Function& function : stencil.functions) {
    design.function_names.push_back(
        design.names.claim(function.name + (&function == &stencil.entry() ? "_body" : "")));
  }
  design.jammed_name = design.names.claim(stencil.entry().name + "_jammed");
  for (VariableId id = 0; id < stencil.variables.size(); ++id) {
    if (!design.variable_names[id].empty() && stencil.variables[id].shape != Shape::scalar) {
      design.gather_names[id] = design.names.claim(stencil.variables[id].name + "_gather");
    }
  }
}

}  // namespace

Design::Design(const Stencil& its_stencil, const Givens& its_givens, const Analysis& its_analysis)
    : stencil(its_stencil),
      givens(its_givens),
      analysis(its_analysis),
      extent(givens.extent.value()),
      usage(usage_of(stencil)),
      lanes(spread_over_lanes(stencil, analysis, usage)),
      arguments(stencil.arguments.size()) {
  name_globals(*this);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    design_argument(*this, index);
  }
  unrolling = plan_unrolling(stencil, analysis, names);
}

std::int64_t Design::length_of(VariableId id) const {
  const Variable& variable = stencil.variables[id];
  return variable.storage == Storage::argument ? arguments[argument_index(id)].elements
                                               : *variable.length;
}

std::array<std::int64_t, 2> Design::reach(std::size_t argument, std::size_t axis) const {
  const auto& offsets = *analysis.arguments[argument].footprint[axis];
  return {-offsets.low, offsets.high};
}

}  // namespace portune::stencil::codegen
