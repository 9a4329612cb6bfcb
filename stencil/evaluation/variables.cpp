#include "stencil/evaluation/variables.hpp"

#include <fmt/core.h>

#include <cstring>
#include <numeric>

#include "stencil/evaluation/mapping.hpp"

namespace portune::stencil::host {
namespace {

std::vector<std::byte> packed_values(const Variable& constant) {
  std::vector<std::byte> bytes(constant.values.size() * size_of(constant.type));
  with_type(constant.type, [&]<class T>(T) {
    std::ranges::transform(constant.values, HostBuffer(bytes).as<T>().begin(), number_as<T>);
  });
  return bytes;
}

}  // namespace

Variables::Variables(const Stencil& stencil, const Evaluation& evaluation, std::size_t width)
    : m_stencil(stencil), m_evaluation(evaluation), m_width(width) {
  for (VariableId id = 0; id < stencil.variables.size(); ++id) {
    m_cells.push_back(cell_for(id));
  }
}

Variables::Cell Variables::cell_for(VariableId id) const {
  const Variable& variable = m_stencil.variables[id];
  const bool is_argument = variable.storage == Storage::argument;
  const bool is_constant = variable.storage == Storage::constant;
  Cell cell{.target = id};
  if (variable.shape != Shape::array) {
    Lanes& lanes = cell.elements.emplace_back(m_width);
    if (is_constant) {
      lanes.set(variable.type, variable.values.front());
    } else if (is_argument && variable.shape == Shape::scalar) {
      lanes.set(variable.type, std::get<Number>(m_evaluation.arguments[argument_index(id)]));
    }
  } else if (is_argument) {
    cell.table = std::get<std::span<std::byte>>(m_evaluation.arguments[argument_index(id)]);
    cell.length = cell.table.size() / size_of(variable.type);
  } else if (is_constant) {
    cell.constants = packed_values(variable);
    cell.table = cell.constants;
    cell.length = variable.values.size();
  } else if (variable.storage == Storage::local) {
    cell.length = static_cast<std::size_t>(variable.length.value());
    cell.elements.assign(cell.length, Lanes(m_width));
  }
  return cell;
}

void Variables::begin(const Pass& pass) {
  const auto [x, y, z] = pass.run().start;
  auto* along = scalar(0).overwrite<std::int32_t>(ElementType::int32, false);
  std::iota(along, along + pass.run().length, static_cast<std::int32_t>(x));
  scalar(1).set(ElementType::int32, y);
  scalar(2).set(ElementType::int32, z);
  for (const StencilArgument& argument : m_stencil.arguments) {
    if (argument.written) {
      read_pixels(pass, image(argument.variable), {&scalar(0), &scalar(1), &scalar(2)},
                  scalar(argument.variable));
      m_cells[argument.variable].owners = pass.run().length;
    }
  }
}

void Variables::declare(VariableId id, const Mask& active) {
  m_cells[id].owners = active.count();
  for (Lanes& element : m_cells[id].elements) {
    element.set(m_stencil.variables[id].type, std::int64_t{0});
  }
}

void Variables::refer(VariableId parameter, VariableId target) {
  m_cells[parameter].target = m_cells[target].target;
}

void Variables::store(VariableId id, std::size_t element, Lanes& value, const Mask& active) {
  Cell& cell = m_cells[m_cells[id].target];
  // This keeps the counter of a loop inside a branch uniform.
  if (active.count() == cell.owners) {
    cell.elements[element].assign(value);
  } else {
    cell.elements[element].assign(value, active);
  }
}

std::size_t Variables::checked(const Site& site, VariableId id, const Lanes& index,
                               std::size_t lane) const {
  const std::size_t length = m_cells[m_cells[id].target].length;
  const std::int32_t value = index.values<std::int32_t>()[index.uniform() ? 0 : lane];
  if (value >= 0 && static_cast<std::size_t>(value) < length) {
    return static_cast<std::size_t>(value);
  }
  site.pass.fault(site.place, lane,
                  fmt::format("index {} is outside the {} elements of '{}'", value, length,
                              m_stencil.variables[id].name));
  return 0;
}

void Variables::load_element(const Site& site, VariableId id, Lanes& index, Lanes& result) {
  const Cell& cell = m_cells[m_cells[id].target];
  const ElementType type = m_stencil.variables[id].type;
  if (cell.elements.empty()) {
    with_type(type, [&]<class T>(T) {
      auto* results = result.overwrite<T>(type, index.uniform());
      const auto load = [&](std::size_t lane) {
        std::memcpy(&results[index.uniform() ? 0 : lane],
                    &cell.table[checked(site, id, index, lane) * sizeof(T)], sizeof(T));
      };
      index.uniform() ? load(site.active.first()) : for_each_active(site, load);
    });
  } else if (index.uniform()) {
    result.assign(cell.elements[checked(site, id, index, site.active.first())]);
  } else {
    result.set(type, std::int64_t{0});
    for_each_active(site, [&](std::size_t lane) {
      result.assign_lane(lane, cell.elements[checked(site, id, index, lane)]);
    });
  }
}

void Variables::store_element(const Site& site, VariableId id, Lanes& index, Lanes& value) {
  if (index.uniform()) {
    store(id, checked(site, id, index, site.active.first()), value, site.active);
    return;
  }
  Cell& cell = m_cells[m_cells[id].target];
  for_each_active(site, [&](std::size_t lane) {
    cell.elements[checked(site, id, index, lane)].assign_lane(lane, value);
  });
}

HostImage Variables::image(VariableId id) const {
  const std::size_t position = argument_index(id);
  return {m_stencil.variables[id].type, m_evaluation.extent, m_stencil.arguments[position].boundary,
          std::get<std::span<std::byte>>(m_evaluation.arguments[position])};
}

}  // namespace portune::stencil::host
