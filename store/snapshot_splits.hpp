// The split jobs of a snapshot. They refer to problems and devices, which are read first.
#pragma once

#include "core/run.hpp"
#include "store/hdf5/group.hpp"

namespace portune::store {

void write_splits(hdf5::Group& root, const Run& run);
void read_splits(const hdf5::Group& root, Run& run);

}  // namespace portune::store
