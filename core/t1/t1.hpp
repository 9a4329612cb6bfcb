// Problems in the T1 format, as Kernel Tuner and KTT write them. docs/problems.md lists the keys.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/arrays/dataset.hpp"
#include "core/problem.hpp"

namespace portune::t1 {

/// Reads the configuration space and a pipeline's stages alone: the kernels and their data need not
/// exist or make sense.
[[nodiscard]] SpaceDefinition read_space(const std::filesystem::path& path,
                                         const std::vector<std::string>& size_requests);

/// Reads the file and every file that it needs from disk.
[[nodiscard]] ProblemBundle gather(const std::filesystem::path& path,
                                   const std::vector<std::string>& size_requests,
                                   DatasetReader read_dataset = nullptr);

/// With all their values. Reads nothing else of the file.
[[nodiscard]] std::vector<Parameter> defining_parameters(const std::filesystem::path& path);

/// Touches no disk and fills no buffer. The workload refers to `bundle`, which must outlive it.
/// Without a language, it is in the file's first. A program has no workload.
[[nodiscard]] Problem load(const ProblemBundle& bundle,
                           std::optional<Language> language = std::nullopt);

}  // namespace portune::t1
