// ImageCL's directives: grid, grid_size, boundary_cond, pixel, and the four on memory.
#pragma once

#include <map>
#include <span>
#include <string>

#include "stencil/language/checker.hpp"
#include "stencil/language/preprocessor.hpp"

namespace portune::stencil {

/// What `pixel` says, by argument. The function's body is checked with those types.
[[nodiscard]] std::map<std::string, ElementType> pixel_types(std::span<const Directive> directives,
                                                             const syntax::Unit& unit,
                                                             const syntax::Function& entry,
                                                             const Source& source);

/// Applies all the others, once the stencil's read and write sets are known.
void apply_directives(std::span<const Directive> directives, Checker& checker, Stencil& stencil);

}  // namespace portune::stencil
