#include "stencil/codegen/kernel.hpp"

#include <algorithm>

#include "core/workload/element.hpp"
#include "stencil/codegen/kernel_space.hpp"
#include "stencil/codegen/source_text.hpp"

namespace portune::stencil {
namespace {

std::vector<KernelArgument> kernel_arguments(const codegen::Design& design) {
  using enum KernelArgument::Role;
  std::vector<KernelArgument> own;
  std::vector<KernelArgument> added{{part_begin, "begin"}, {part_end, "end"}};
  for (std::size_t index = 0; index < design.arguments.size(); ++index) {
    const VariableId id = design.stencil.arguments[index].variable;
    const Variable& variable = design.stencil.variables[id];
    if (design.is_passed(id)) {
      own.push_back({buffer, design.variable_names[id], index, variable.type,
                     design.arguments[index].image.parameter});
    }
    if (variable.shape == Shape::image) {
      added.push_back({first_held, design.arguments[index].names.at("first"), index});
    }
  }
  own.insert(own.end(), added.begin(), added.end());
  return own;
}

Argument slice_argument(std::int64_t slice) { return scalar(static_cast<std::int32_t>(slice)); }

Argument launch_argument(const KernelArgument& argument, const Configuration& configuration,
                         portune::Range part, const Actual& actual) {
  switch (argument.role) {
    case KernelArgument::Role::part_begin:
      return slice_argument(part.begin);
    case KernelArgument::Role::part_end:
      return slice_argument(part.end);
    case KernelArgument::Role::first_held:
      return slice_argument(actual.first_held);
    case KernelArgument::Role::buffer:
      break;
  }
  if (argument.image_parameter.empty() || configuration.integer(argument.image_parameter) == 0) {
    return buffer(actual.buffer);
  }
  return image(actual.buffer, size_of(argument.type) == 8 ? ElementType::uint32 : argument.type);
}

}  // namespace

std::vector<Launch> TunableKernel::launches(const Configuration& configuration, portune::Range part,
                                            std::span<const Actual> actuals) const {
  constexpr std::array axes = {&Extent::x, &Extent::y, &Extent::z};
  // NVIDIA's limit along y and z.
  constexpr std::int64_t most_groups = 65535;
  Launch launch{.kernel = name};
  std::int64_t span = 1;
  for (std::size_t axis = 0; axis < span_factors.size(); ++axis) {
    span = 1;
    for (const std::string& factor : span_factors[axis]) {
      span *= configuration.integer(factor);
    }
    launch.group_size.*axes[axis] = configuration.integer(span_factors[axis].front());
    launch.groups.*axes[axis] = groups_for(extent[axis], span);
  }

  std::vector<Launch> all;
  for (std::int64_t begin = part.begin; begin < part.end; begin += most_groups * span) {
    const portune::Range stretch{begin, std::min(part.end, begin + most_groups * span)};
    Launch& next = all.emplace_back(launch);
    next.groups.*axes[span_factors.size() - 1] = groups_for(stretch.size(), span);
    for (const KernelArgument& argument : arguments) {
      next.arguments.push_back(
          launch_argument(argument, configuration, stretch, actuals[argument.argument]));
    }
  }
  return all;
}

TunableKernel generate_kernel(const Stencil& stencil, const Givens& givens,
                              const Analysis& analysis) {
  const codegen::Design design(stencil, givens, analysis);
  auto [parameters, conditions] = codegen::derive_space(design);
  TunableKernel kernel{.name = design.kernel_name,
                       .parameters = std::move(parameters),
                       .conditions = std::move(conditions),
                       .arguments = kernel_arguments(design),
                       .span_factors = {{"block_size_x", "tile_size_x", "vector_width"},
                                        {"block_size_y", "tile_size_y"},
                                        {"block_size_z", "tile_size_z"}},
                       .extent = design.extent};
  kernel.span_factors.resize(design.axes());
  kernel.source = codegen::write_source(design, kernel.arguments, kernel.parameters);
  return kernel;
}

}  // namespace portune::stencil
