// Fitted models as an HDF5 file. docs/prediction.md describes the layout.
#pragma once

#include <filesystem>

#include "core/results/stored_model.hpp"

namespace portune::store {

/// Whether `path` is an HDF5 file that says that it holds models.
[[nodiscard]] bool is_model_file(const std::filesystem::path& path);

/// Throws InputError if the file is missing, a run, foreign, newer than this program or damaged.
[[nodiscard]] ModelFile read_models(const std::filesystem::path& path);

/// Throws now what `write_models` would, for a caller with long work before it. Writes nothing.
void check_model_target(const std::filesystem::path& path);

/// The file is replaced whole or not at all. Throws InputError if anything is at `path` but an
/// empty file or a model file.
void write_models(const ModelFile& models, const std::filesystem::path& path);

}  // namespace portune::store
