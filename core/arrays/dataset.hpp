// How core/ asks for an array in an HDF5 file, which only store/ can read.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace portune {

struct DatasetChoice {
  /// Within the file, if the user gave it.
  std::optional<std::string> path;
  /// Otherwise the dataset with the first of these names that any has, or else the only one.
  std::vector<std::string> names;
};

struct Dataset {
  std::string path;
  /// The contents of a .npy file that holds the same.
  std::string npy;
};

/// Throws an InputError that gives the cause, for the caller to name the file.
using DatasetReader = Dataset (*)(const std::string& file, const DatasetChoice& choice,
                                  std::size_t most_bytes);

}  // namespace portune
