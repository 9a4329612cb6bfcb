#include "tests/stencil/codegen/compiled.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/workload/element.hpp"
#include "portune/random.hpp"
#include "stencil/evaluation/evaluation.hpp"

namespace portune::testing {
namespace {

using Bytes = std::vector<std::byte>;
using stencil::Shape;

constexpr std::size_t test_margin = 4096;

stencil::Number value_for(const stencil::Variable& scalar) {
  return is_integer(scalar.type) ? stencil::Number(std::int64_t{2}) : stencil::Number(0.5);
}

/// Whole numbers from -3 to 12, wrapped if need be, on which most arithmetic is exact.
Bytes random_elements(ElementType type, std::int64_t count, std::uint64_t seed) {
  Bytes bytes(static_cast<std::size_t>(count) * size_of(type));
  with_element_type(type, [&](auto element) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof element) {
      element = static_cast<decltype(element)>(static_cast<int>(random_bits(seed, at) % 16) - 3);
      std::memcpy(&bytes[at], &element, sizeof element);
    }
  });
  return bytes;
}

long double element_at(const Bytes& bytes, ElementType type, std::size_t index) {
  return with_element_type(type, [&](auto element) {
    std::memcpy(&element, &bytes[index * sizeof element], sizeof element);
    return static_cast<long double>(element);
  });
}

std::vector<Bytes> initial_contents(const Compiled& compiled) {
  const auto [x, y, z] = *compiled.givens.extent;
  std::vector<Bytes> contents;
  for (std::size_t i = 0; i < compiled.parsed.arguments.size(); ++i) {
    const stencil::Variable& variable = compiled.parsed.variable(compiled.parsed.arguments[i]);
    const std::int64_t count = variable.shape == Shape::image
                                   ? x * y * z
                                   : compiled.analysis.arguments[i].length.value_or(1);
    contents.push_back(random_elements(variable.type, count, i));
  }
  return contents;
}

std::vector<Margins> evaluate_in_place(const Compiled& compiled, std::vector<Bytes>& contents) {
  stencil::Evaluation evaluation{.extent = *compiled.givens.extent};
  for (std::size_t i = 0; i < contents.size(); ++i) {
    const stencil::Variable& variable = compiled.parsed.variable(compiled.parsed.arguments[i]);
    evaluation.arguments.push_back(variable.shape == Shape::scalar
                                       ? stencil::HostArgument(value_for(variable))
                                       : stencil::HostArgument(std::span(contents[i])));
  }
  return stencil::evaluate(compiled.parsed, evaluation);
}

void compute_part(const Compiled& compiled, Device& device, Module& module,
                  const Configuration& configuration, Range part, std::vector<Bytes>& contents) {
  const auto axis = static_cast<std::size_t>(compiled.parsed.dimensions - 1);
  const std::int64_t slices = (*compiled.givens.extent)[axis];
  std::vector<std::unique_ptr<Memory>> owned;
  std::vector<Memory*> buffers;
  std::vector<stencil::Actual> actuals;
  std::vector<std::span<std::byte>> held;
  for (std::size_t i = 0; i < contents.size(); ++i) {
    const stencil::Variable& variable = compiled.parsed.variable(compiled.parsed.arguments[i]);
    actuals.push_back({.buffer = i});
    held.emplace_back(contents[i]);
    if (const auto& offsets = compiled.analysis.arguments[i].footprint[axis];
        variable.shape == Shape::image && offsets) {
      const Range rows{std::max<std::int64_t>(part.begin + offsets->low, 0),
                       std::min(part.end + offsets->high, slices)};
      const std::size_t slice = contents[i].size() / static_cast<std::size_t>(slices);
      actuals[i].first_held = rows.begin;
      held[i] = held[i].subspan(static_cast<std::size_t>(rows.begin) * slice,
                                static_cast<std::size_t>(rows.size()) * slice);
    }
    buffers.push_back(
        owned.emplace_back(device.allocate(held[i].size() + 2 * test_margin, test_margin)).get());
    device.write(*buffers[i], test_margin, held[i]);
  }
  for (const Launch& launch : compiled.kernel.launches(configuration, part, actuals)) {
    device.enqueue(module, launch, buffers);
  }
  device.finish();
  for (std::size_t i = 0; i < contents.size(); ++i) {
    device.read(*buffers[i], test_margin, held[i]);
  }
}

}  // namespace

Compiled::Compiled(std::string_view text, const Grid3& extent)
    : parsed(stencil::parse_stencil("test.imcl", text)), givens{.extent = extent} {
  for (const stencil::StencilArgument& argument : parsed.arguments) {
    const stencil::Variable& variable = parsed.variable(argument);
    if (variable.shape == Shape::scalar) {
      givens.values[argument.variable] = value_for(variable);
    }
  }
  analysis = stencil::analyse(parsed, givens);
  kernel = stencil::generate_kernel(parsed, givens, analysis);
}

Space Compiled::space() const {
  return Space(SpaceDefinition{.parameters = kernel.parameters, .conditions = kernel.conditions});
}

Values Compiled::configuration(const Choices& choices) const {
  std::vector<Parameter> parameters = kernel.parameters;
  for (const auto& [name, value] : choices) {
    const auto found = std::ranges::find(parameters, name, &Parameter::name);
    parameters.at(static_cast<std::size_t>(found - parameters.begin())).default_value = value;
  }
  Values values;
  for (const Parameter& parameter : parameters) {
    values.push_back(parameter.default_value.value());
  }
  return values;
}

std::string Compiled::fault_on(Device& device, const Values& values) const {
  const Configuration chosen(kernel.parameters, values);
  std::string definitions;
  for (const Parameter& parameter : kernel.parameters) {
    definitions += fmt::format("#define {} {}\n", parameter.name, chosen.integer(parameter.name));
  }
  std::vector<Bytes> actual = initial_contents(*this);
  std::vector<Bytes> expected = actual;
  const std::vector<Margins> margins = evaluate_in_place(*this, expected);

  std::string log;
  try {
    const auto module = device.build({definitions + "#line 1\n" + kernel.source}, "", log);
    const std::int64_t slices = (*givens.extent)[static_cast<std::size_t>(parsed.dimensions - 1)];
    for (const Range part :
         {Range{0, slices / 4}, {slices / 4, slices - 1}, {slices - 1, slices}}) {
      if (part.size() > 0) {
        compute_part(*this, device, *module, chosen, part, actual);
      }
    }
  } catch (const ConfigurationFailure& failure) {
    return fmt::format("{}\n{}\n{}", failure.what(), log, definitions);
  }

  for (std::size_t i = 0; i < actual.size(); ++i) {
    const stencil::Variable& variable = parsed.variable(parsed.arguments[i]);
    for (std::size_t at = 0; at < actual[i].size() / size_of(variable.type); ++at) {
      const long double got = element_at(actual[i], variable.type, at);
      const long double wanted = element_at(expected[i], variable.type, at);
      if (!(std::abs(got - wanted) <= (margins[i].empty() ? 0 : margins[i][at]))) {
        return fmt::format("{}[{}] is {}, not {}, with\n{}", variable.name, at, got, wanted,
                           definitions);
      }
    }
  }
  return "";
}

}  // namespace portune::testing
