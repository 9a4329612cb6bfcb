#include "tests/stencil/random/random_stencil.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/workload/element.hpp"
#include "tests/stencil/random/code_maker.hpp"

namespace portune::testing::model {
namespace {

using Kind = Parameter::Kind;

Repertoire random_repertoire(Dice& dice) {
  using enum ElementType;
  std::vector<ElementType> types = {int8,  uint8,  uint8,   int16,   uint16,  int32,   uint32,
                                    int64, uint64, float32, float32, float32, float32, float64};
  dice.shuffle(types);
  types.resize(1 + dice.below(3));
  const double richness = dice.unit() * 0.8;
  return {.dimensions = dice.chance(0.25) ? 3U : 2U,
          .reach = 1 + static_cast<std::int64_t>(dice.below(dice.chance(0.8) ? 2 : 6)),
          .types = types,
          .dyadic = dice.chance(0.5),
          .conditions = dice.chance(richness),
          .functions = dice.chance(richness),
          .coordinates = dice.chance(richness),
          .gathers = dice.chance(richness / 2),
          .far_reads = dice.chance(richness / 3),
          .branches = dice.chance(richness),
          .jumps = dice.chance(richness),
          .local_arrays = dice.chance(richness),
          .helpers = dice.chance(richness)};
}

/// Sides are often below the halo, or next to a multiple of a tile.
Point random_extent(Dice& dice, std::size_t dimensions, std::int64_t most_pixels) {
  std::vector<std::size_t> axes = {0, 1, 2};
  axes.resize(dimensions);
  if (dice.chance(0.5)) {
    dice.shuffle(axes);
  }
  Point extent = {1, 1, 1};
  for (const std::size_t axis : axes) {
    const std::uint64_t tile = std::uint64_t{4} << dice.below(dimensions == 3 ? 5 : 8);
    const std::uint64_t side = dice.chance(0.15)  ? 1 + dice.below(3)
                               : dice.chance(0.6) ? tile + dice.below(3) - 1
                                                  : 1 + dice.below(tile);
    extent[axis] = std::min(static_cast<std::int64_t>(side), most_pixels);
    most_pixels /= extent[axis];
  }
  return extent;
}

Cells random_cells(Dice& dice, const Repertoire& repertoire, ElementType type, std::int64_t count) {
  // Few values make ties, and many make overflows.
  const bool few = is_real(type) ? repertoire.dyadic : dice.chance(0.6);
  Cells cells;
  while (std::ssize(cells) < count) {
    const auto small = static_cast<long double>(dice.below(25)) - 8;
    const long double value = is_real(type) ? (few ? small / 4 : dice.unit() * 6 - 2)
                                            : (few ? std::abs(small) : dice.bits());
    cells.push_back(converted({ElementType::float64, value}, type));
  }
  return cells;
}

std::vector<Parameter> random_parameters(Dice& dice, const Repertoire& repertoire,
                                         CodeMaker& maker) {
  const auto any_type = [&] { return repertoire.types[dice.below(repertoire.types.size())]; };
  std::vector<Parameter> parameters;
  const auto add = [&](Kind kind, const char* stem, ElementType type, std::int64_t length = 1) {
    parameters.push_back({kind, maker.new_name(stem, type, length)});
    parameters.back().name.clamped = kind == Kind::input && dice.chance(0.5);
  };
  add(Kind::input, "in", any_type());
  add(Kind::output, "out", dice.chance(0.6) ? parameters.front().name.type : any_type());
  for (const auto& [kind, stem] : {std::pair{Kind::input, "in"},
                                   {Kind::output, "out"},
                                   {Kind::array, "w"},
                                   {Kind::scalar, "s"}}) {
    if (dice.chance(0.35)) {
      const auto length = static_cast<std::int64_t>(kind == Kind::array ? 1 + dice.below(9) : 1);
      add(kind, stem, any_type(), length);
    }
  }
  if (dice.chance(0.2)) {
    add(Kind::radius, "r", ElementType::int32);
  }
  return parameters;
}

std::string directives_for(const std::vector<Parameter>& parameters) {
  std::string text =
      fmt::format("#pragma imcl grid({}, {})\n", parameters[0].name.text, parameters[1].name.text);
  for (const auto& [kind, name] : parameters) {
    if (kind == Kind::input) {
      text += fmt::format("#pragma imcl boundary_cond({}:{})\n", name.text,
                          name.clamped ? "clamped" : "constant");
    }
  }
  return text;
}

std::string signature_of(const std::vector<Parameter>& parameters) {
  std::string text;
  for (const Parameter& parameter : parameters) {
    const auto& [kind, name] = parameter;
    text +=
        fmt::format("{}{} {}{}", text.empty() ? "" : ", ",
                    parameter.is_image() ? "Image<" + name_of(name.type) + ">" : name_of(name.type),
                    name.text, kind == Kind::array ? fmt::format("[{}]", name.length) : "");
  }
  return text;
}

}  // namespace

RandomStencil random_stencil(std::uint64_t seed, std::int64_t most_pixels) {
  Dice dice(seed);
  const Repertoire repertoire = random_repertoire(dice);
  CodeMaker maker(dice, repertoire);
  RandomStencil stencil{.dimensions = repertoire.dimensions,
                        .parameters = random_parameters(dice, repertoire, maker)};
  const std::vector<Parameter>& parameters = stencil.parameters;

  Scope scope;
  std::vector<Name> outputs;
  for (const auto& [kind, name] : parameters) {
    const std::array lists = {&scope.images, &outputs, &scope.arrays, &scope.scalars, &scope.radii};
    lists.at(static_cast<std::size_t>(kind))->push_back(name);
  }
  for (std::size_t axis = 0; axis < repertoire.dimensions; ++axis) {
    scope.centre.push_back(coordinate(axis));
  }
  stencil.text = directives_for(parameters);
  while (repertoire.helpers && scope.helpers.size() < 2 && dice.chance(0.7)) {
    scope.helpers.push_back(maker.helper(scope.images.back(), scope.helpers));
    stencil.text += scope.helpers.back().text();
  }
  stencil.body = maker.body(scope, outputs);
  stencil.text +=
      fmt::format("void random({}) {}\n", signature_of(parameters), braced(stencil.body));

  if (parameters[0].name.type == parameters[1].name.type && dice.chance(0.5)) {
    stencil.steps = 2 + static_cast<std::int64_t>(dice.below(3));
  }
  const auto [x, y, z] = stencil.start.extent =
      random_extent(dice, repertoire.dimensions, most_pixels);
  stencil.start.memory.resize(maker.name_count());
  for (const Parameter& parameter : parameters) {
    const auto& [kind, name] = parameter;
    stencil.start.memory[name.address] =
        kind == Kind::radius ? Cells{{name.type, static_cast<long double>(dice.below(3))}}
                             : random_cells(dice, repertoire, name.type,
                                            parameter.is_image() ? x * y * z : name.length);
  }
  return stencil;
}

Machine RandomStencil::finish(Machine machine) const {
  const auto [x, y, z] = machine.extent;
  for (std::int64_t step = 0; step < steps; ++step) {
    if (step > 0) {
      std::swap(machine.memory[parameters[0].name.address],
                machine.memory[parameters[1].name.address]);
    }
    for (std::int64_t i = 0; i < x * y * z; ++i) {
      machine.pixel = {i % x, i / x % y, i / x / y};
      body.run(machine);
    }
  }
  return machine;
}

std::string RandomStencil::description() const {
  const auto [x, y, z] = start.extent;
  std::string told = fmt::format("{}{} steps on {}x{}x{}", text, steps, x, y, z);
  for (const Parameter& parameter : parameters) {
    if (const Name& name = parameter.name; !parameter.is_image()) {
      told += fmt::format(", {}={}", name.text, text_of(start.memory[name.address]));
    }
  }
  return told;
}

std::string text_of(const Cells& cells) {
  std::string text;
  for (const auto& [type, value] : cells) {
    text += text.empty() ? "" : ",";
    text += is_real(type) ? fmt::format("{}", static_cast<double>(value))
                          : fmt::format("{:.0f}", value + 0);
  }
  return text;
}

std::string bytes_of(const Cells& cells) {
  std::string bytes;
  for (const Scalar& cell : cells) {
    with_element_type(cell.type, [&]<class T>(T) {
      const auto value = static_cast<T>(cell.value);
      bytes.append(static_cast<const char*>(static_cast<const void*>(&value)), sizeof value);
    });
  }
  return bytes;
}

Cells cells_of(ElementType type, const std::string& bytes) {
  Cells cells;
  with_element_type(type, [&]<class T>(T value) {
    for (std::size_t i = 0; i < bytes.size(); i += sizeof value) {
      std::memcpy(&value, &bytes[i], sizeof value);
      cells.push_back({type, static_cast<long double>(value)});
    }
  });
  return cells;
}

}  // namespace portune::testing::model
