// Which of a file's problems an application means. An empty name stands for the only one.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "core/results/run.hpp"

namespace portune::runtime {

/// A table that names no problem is taken to be of this one.
[[nodiscard]] Run read_results(const std::filesystem::path& path, std::string_view problem);

/// `names` are those with a valid result. Throws InputError, naming the file and listing them,
/// unless `problem` means one.
[[nodiscard]] std::string chosen_problem(const std::set<std::string>& names,
                                         std::string_view problem,
                                         const std::filesystem::path& path);

}  // namespace portune::runtime
