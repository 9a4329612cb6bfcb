// The winners of one problem at many sizes or in many variants, a line for each.
#pragma once

#include <span>

#include "analysis/standings.hpp"

namespace portune::cli {

/// Whether they are of one family, and of more than one size or variant.
[[nodiscard]] bool differ_in_size(const Run& run, std::span<const analysis::Standing> standings);

/// A table for each class, on standard output.
void print_size_table(const Run& run, std::span<const analysis::Standing> standings);

}  // namespace portune::cli
