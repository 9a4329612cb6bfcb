#include "stencil/evaluation/evaluation.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "core/workload/element.hpp"
#include "stencil/evaluation/step.hpp"
#include "stencil/evaluation/twin.hpp"

namespace portune::stencil {
namespace {

std::vector<Margins> zero_margins(const Stencil& stencil, const Evaluation& evaluation) {
  const auto [x, y, z] = evaluation.extent;
  const auto pixels = static_cast<std::size_t>(x * y * z);
  std::vector<Margins> margins(stencil.arguments.size());
  for (std::size_t i = 0; i < margins.size(); ++i) {
    margins[i].resize(stencil.arguments[i].written ? pixels : 0);
  }
  for (const auto& [first, second] : evaluation.swaps) {
    margins[first].resize(pixels);
    margins[second].resize(pixels);
  }
  return margins;
}

/// Steps swap only the views. This moves each image's contents to the memory that it began with.
void bring_home(std::vector<HostArgument> current, const std::vector<HostArgument>& home) {
  const auto address_of = [](const HostArgument& argument) {
    const auto* bytes = std::get_if<std::span<std::byte>>(&argument);
    return bytes != nullptr ? bytes->data() : nullptr;
  };
  for (std::size_t i = 0; i < home.size(); ++i) {
    if (address_of(current[i]) != address_of(home[i])) {
      HostArgument& occupant = *std::ranges::find(current, address_of(home[i]), address_of);
      std::ranges::swap_ranges(std::get<std::span<std::byte>>(current[i]),
                               std::get<std::span<std::byte>>(occupant));
      std::swap(current[i], occupant);
    }
  }
}

/// A device may flush subnormal floats to zero, and a margin, being a float, underflows there too.
void admit_underflow(const Stencil& stencil, std::vector<Margins>& margins) {
  constexpr float least = 64 * std::numeric_limits<float>::min();
  for (std::size_t i = 0; i < margins.size(); ++i) {
    if (!is_integer(stencil.variable(stencil.arguments[i]).type)) {
      for (float& margin : margins[i]) {
        margin = std::max(margin, least);
      }
    }
  }
}

}  // namespace

std::vector<Margins> evaluate(const Stencil& stencil, const Evaluation& evaluation) {
  Evaluation current = evaluation;
  std::vector<Margins> margins = zero_margins(stencil, evaluation);
  bool exact = host::step_with_margins(stencil, current, margins);
  std::optional<host::Twin> twin;
  for (std::int64_t step = 1; step < evaluation.steps; ++step) {
    if (!exact) {
      (twin ? *twin : twin.emplace(stencil, current, margins)).disturb(margins);
    }
    if (twin) {
      twin->advance();
    }
    for (const auto& [first, second] : current.swaps) {
      std::swap(current.arguments[first], current.arguments[second]);
      std::swap(margins[first], margins[second]);
    }
    exact = host::step_with_margins(stencil, current, margins);
  }
  if (twin) {
    twin->widen(current, margins);
  }
  bring_home(std::move(current.arguments), evaluation.arguments);
  admit_underflow(stencil, margins);
  return margins;
}

}  // namespace portune::stencil
