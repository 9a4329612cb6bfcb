// What a function does with its names, found before they are resolved. It tells at a declaration
// whether the variable is a constant in all but name, or needs an address. Variables that share
// a name are lumped together, which errs on the safe side.
#pragma once

#include <map>
#include <set>
#include <string>

#include "stencil/language/syntax.hpp"

namespace portune::stencil {

using FunctionsByName = std::map<std::string, const syntax::Function*>;

struct Uses {
  /// Assigned as a whole. For a pointer, that moves it.
  std::set<std::string> assigned;
  /// Assigned in whole or in part, or open to that through a pointer or a reference.
  std::set<std::string> changed;
  /// Pointed or referred to as a whole.
  std::set<std::string> addressed;
  std::set<std::string> called;
};

[[nodiscard]] Uses find_uses(const syntax::Function& function, const FunctionsByName& functions);

/// Whether it is a C++ reference through which a scalar can be assigned.
[[nodiscard]] inline bool is_scalar_reference(const syntax::Type& type) {
  return type.reference && type.is_scalar() && !type.is_const;
}

}  // namespace portune::stencil
