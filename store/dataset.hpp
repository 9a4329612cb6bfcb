// Arrays in users' own HDF5 files.
#pragma once

#include "core/arrays/dataset.hpp"

namespace portune::store {

/// A DatasetReader.
[[nodiscard]] Dataset read_dataset(const std::string& file, const DatasetChoice& choice,
                                   std::size_t most_bytes);

}  // namespace portune::store
