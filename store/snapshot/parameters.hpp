// Configurations in a snapshot: a group with a typed column for each parameter.
#pragma once

#include <span>
#include <string>

#include "core/results/value_column.hpp"
#include "store/hdf5/group.hpp"

namespace portune::store {

/// Adds the group `parameters` to `table`, and `parameter_types` if a column mixes types.
void write_parameters(hdf5::Group& table, std::span<const std::string> names,
                      const ParameterColumns& columns);

[[nodiscard]] ParameterColumns read_parameters(const hdf5::Group& table,
                                               std::span<const std::string> names);

}  // namespace portune::store
