#include "stencil/workload/workload.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/workload/element.hpp"
#include "stencil/evaluation/evaluation.hpp"
#include "stencil/workload/default_data.hpp"

namespace portune::stencil {
namespace {

/// An image that takes part in none makes a rotation of its own.
Rotation rotation_with(std::size_t image, const Instance& instance) {
  for (const Rotation& rotation : instance.rotations) {
    if (std::ranges::count(rotation, image) > 0) {
      return rotation;
    }
  }
  return {image};
}

/// The image whose contents this one takes between steps.
std::size_t giver_of(std::size_t image, const Instance& instance) {
  const Rotation rotation = rotation_with(image, instance);
  return image == rotation.back() ? rotation.front() : *(std::ranges::find(rotation, image) + 1);
}

/// How many slices from a pixel's own any of the images is read. Nothing if that has no bound.
std::optional<std::int64_t> slices_reached(const Rotation& images, const Instance& instance) {
  std::int64_t reach = 0;
  for (const std::size_t image : images) {
    const std::optional<Range>& offsets =
        instance.analysis.arguments[image].footprint.at(instance.grid.last_axis());
    if (instance.stencil.arguments[image].read) {
      if (!offsets) {
        return std::nullopt;
      }
      reach = std::max({reach, -offsets->low, offsets->high});
    }
  }
  return reach;
}

bool starts_unused(std::size_t argument, const Instance& instance) {
  return instance.analysis.arguments[argument].always_written &&
         !instance.stencil.arguments[argument].read;
}

/// Tuning reports this beside the device that asked for the reference, which is not to blame.
std::vector<Margins> evaluate_or_blame_stencil(const Stencil& stencil,
                                               const Evaluation& evaluation) {
  try {
    return evaluate(stencil, evaluation);
  } catch (const InputError& error) {
    throw InputError(std::string("the stencil itself fails on this data:\n") + error.what());
  }
}

}  // namespace

StencilWorkload::StencilWorkload(Instance instance)
    : m_instance(std::move(instance)),
      m_kernel(generate_kernel(m_instance.stencil, m_instance.givens, m_instance.analysis)) {
  for (std::size_t argument = 0; argument < m_instance.stencil.arguments.size(); ++argument) {
    if (m_instance.variable(argument).shape != Shape::scalar) {
      m_arguments.push_back(argument);
    }
  }
}

std::optional<BufferId> StencilWorkload::buffer_of(std::size_t argument) const {
  const auto found = std::ranges::find(m_arguments, argument);
  return found == m_arguments.end() ? std::nullopt
                                    : std::optional<BufferId>(found - m_arguments.begin());
}

Declaration StencilWorkload::declare() const {
  Declaration declaration{.name = m_instance.name,
                          .parameters = m_kernel.parameters,
                          .conditions = m_kernel.conditions,
                          .extent = m_instance.grid.slices(),
                          .work = work()};
  for (const std::size_t argument : m_arguments) {
    declaration.buffers.push_back(declare_buffer(argument));
  }
  return declaration;
}

Buffer StencilWorkload::declare_buffer(std::size_t argument) const {
  const Variable& variable = m_instance.variable(argument);
  Buffer buffer{.name = variable.name,
                .type = variable.type,
                .length = static_cast<std::size_t>(m_instance.length(argument)),
                .access = Access::read_only};
  if (variable.shape == Shape::array) {
    return buffer;
  }
  const Rotation rotation = rotation_with(argument, m_instance);
  if (m_instance.stencil.arguments[argument].written) {
    buffer.access = starts_unused(argument, m_instance) ? Access::write_only : Access::read_write;
  } else if (rotation.size() > 1) {
    buffer.access = Access::read_write;
    buffer.check.comparison = Comparison::ignore;
  }
  const std::optional<std::int64_t> reach = slices_reached(rotation, m_instance);
  if (reach || buffer.access != Access::read_only) {
    const std::int64_t all_others = m_instance.grid.slices() - 1;
    buffer.distribution = Distribution::partitioned;
    buffer.halo = std::min(reach.value_or(all_others), all_others);
  }
  return buffer;
}

Work StencilWorkload::work() const {
  const auto steps = static_cast<double>(m_instance.grid.steps);
  const double updates = steps * static_cast<double>(m_instance.grid.pixels());
  double step_bytes = 0;
  for (const std::size_t argument : m_arguments) {
    const StencilArgument& use = m_instance.stencil.arguments[argument];
    const auto bytes = static_cast<double>(m_instance.length(argument)) *
                       static_cast<double>(size_of(m_instance.variable(argument).type));
    step_bytes += (use.read ? bytes : 0) + (use.written ? bytes : 0);
  }
  return {updates, "pixels", steps * step_bytes,
          updates * static_cast<double>(m_instance.analysis.operations)};
}

void StencilWorkload::fill(std::span<const HostBuffer> buffers) const {
  for (BufferId id = 0; id < m_arguments.size(); ++id) {
    fill_argument(m_arguments[id], buffers[id]);
  }
}

void StencilWorkload::fill_argument(std::size_t argument, const HostBuffer& buffer) const {
  const Variable& variable = m_instance.variable(argument);
  const StencilArgument& use = m_instance.stencil.arguments[argument];
  if (const std::optional<Array>& given = m_instance.contents[argument]) {
    std::ranges::copy(given->bytes, buffer.as<std::byte>().begin());
  } else if (variable.shape == Shape::array) {
    generate_array(buffer, variable.type, seed_of(argument));
  } else if (use.read || !use.written) {
    generate_image(buffer, variable.type, m_instance.grid, seed_of(argument));
  } else if (!starts_unused(argument, m_instance)) {
    // A border that the stencil leaves alone then keeps its values from step to step.
    if (const std::size_t giver = giver_of(argument, m_instance);
        !m_instance.stencil.arguments[giver].written) {
      fill_argument(giver, buffer);
    }
  }
}

std::vector<Margins> StencilWorkload::reference_with_margins(
    std::span<const HostBuffer> buffers) const {
  Evaluation evaluation{.extent = m_instance.grid.extent,
                        .steps = m_instance.grid.steps,
                        .swaps = swaps_of(m_instance.rotations)};
  for (std::size_t argument = 0; argument < m_instance.stencil.arguments.size(); ++argument) {
    if (const std::optional<BufferId> id = buffer_of(argument)) {
      evaluation.arguments.emplace_back(buffers[*id].as<std::byte>());
    } else {
      evaluation.arguments.emplace_back(m_instance.value(argument));
    }
  }
  std::vector<Margins> by_argument = evaluate_or_blame_stencil(m_instance.stencil, evaluation);
  std::vector<Margins> by_buffer(m_arguments.size());
  for (BufferId id = 0; id < m_arguments.size(); ++id) {
    if (m_instance.stencil.arguments[m_arguments[id]].written) {
      by_buffer[id] = std::move(by_argument[m_arguments[id]]);
    }
  }
  return by_buffer;
}

std::vector<Program> StencilWorkload::programs(const Configuration& /*configuration*/) const {
  return {{.source = m_kernel.source}};
}

Plan StencilWorkload::plan(const Configuration& /*configuration*/) const {
  // Halos rotate with their images, so only contents that come from a written one need new halos.
  Phase phase{.divisible = true};
  const std::vector<StencilArgument>& arguments = m_instance.stencil.arguments;
  for (const Rotation& rotation : m_instance.rotations) {
    for (const std::size_t image : rotation) {
      if (arguments[giver_of(image, m_instance)].written && !arguments[image].written &&
          slices_reached(rotation, m_instance) != 0) {
        phase.shares.push_back(id_of(image));
      }
    }
  }
  return {.steps = m_instance.grid.steps, .phases = {phase}};
}

void StencilWorkload::run(const Configuration& configuration, Position position,
                          Queue& queue) const {
  std::vector<Actual> actuals(m_instance.stencil.arguments.size());
  for (BufferId id = 0; id < m_arguments.size(); ++id) {
    actuals[m_arguments[id]] = {.buffer = id, .first_held = queue.held(id).begin};
  }
  for (const Launch& launch : m_kernel.launches(configuration, queue.part(), actuals)) {
    queue.launch(launch);
  }
  // The last step's result stays in the image that the stencil writes.
  if (position.step + 1 < m_instance.grid.steps) {
    for (const auto& [first, second] : swaps_of(m_instance.rotations)) {
      queue.swap(id_of(first), id_of(second));
    }
  }
}

}  // namespace portune::stencil
