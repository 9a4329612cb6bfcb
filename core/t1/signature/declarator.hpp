// What a declaration such as `__global const real* in` says of its type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "core/t1/signature/tokens.hpp"
#include "portune/workload.hpp"

namespace portune::t1::signature {

enum class AddressSpace : std::uint8_t { unstated, global, constant, local };

/// A built-in number, or a vector of them.
struct Numbers {
  ElementType lane_type = ElementType::uint8;
  std::size_t width = 1;

  bool operator==(const Numbers&) const = default;
};

/// As it is made, it says nothing.
struct KernelType {
  /// Nothing if that depends on a type which we do not know.
  std::optional<bool> is_pointer;
  /// The rest is of the value itself, or of what a pointer leads to.
  std::optional<Numbers> numbers;
  AddressSpace space = AddressSpace::unstated;
  bool is_const = false;
  /// One of OpenCL's images or samplers, which no argument of a problem file can be.
  bool is_handle = false;

  bool operator==(const KernelType&) const = default;
};

struct Declarator {
  KernelType type;
  /// Empty if it has none.
  std::string name;
  std::string spelling;
};

/// From `typedef`, `using`, `struct` and templates.
using TypeNames = std::map<std::string, KernelType, std::less<>>;

/// Whether the language has a type of this name, or a word such as `unsigned` for spelling one.
[[nodiscard]] bool is_built_in_type(std::string_view word, Language language);

[[nodiscard]] Declarator read_declarator(TokenSpan tokens, Language language,
                                         const TypeNames& names);

}  // namespace portune::t1::signature
