// Metrics in a snapshot: their definitions, and their values for other programs to read.
#pragma once

#include "core/run.hpp"
#include "store/hdf5/group.hpp"

namespace portune::store {

/// The problems' results must have been written.
void write_metrics(hdf5::Group& root, const Run& run);
void read_metrics(const hdf5::Group& root, Run& run);

}  // namespace portune::store
