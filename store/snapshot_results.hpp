// A problem's results in a snapshot.
#pragma once

#include <span>
#include <string>

#include "core/result_table.hpp"
#include "store/hdf5/group.hpp"

namespace portune::store {

void write_results(hdf5::Group& problem, const ResultTable& table,
                   std::span<const std::string> parameters);

/// Whether the columns fit together is left to Run::set_results.
[[nodiscard]] ResultTable read_results(const hdf5::Group& problem,
                                       std::span<const std::string> parameters);

}  // namespace portune::store
