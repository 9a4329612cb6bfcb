// Whether what a launch passes suits what its kernel takes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/t1/data_type.hpp"
#include "core/t1/signature/declarator.hpp"

namespace portune::t1::signature {

/// An argument as the T1 file declares it.
struct Passed {
  enum class Kind : std::uint8_t { scalar, vector, local };

  Kind kind = Kind::scalar;
  Place place;
  std::string name;
  DataType type;
  /// Whether the file says that the kernel sees another type.
  bool is_reinterpreted = false;
  /// A scalar that can stand for a null pointer.
  bool is_null = false;
  bool is_checked_output = false;
  /// A writable vector whose result is ignored, so that its type may only set its size.
  bool is_scratch = false;
};

struct Call {
  /// Of the list of arguments.
  Place place;
  Language language = Language::opencl;
  /// As "kernel 'blur' in blur.cl".
  std::string callee;
  std::span<const Passed> arguments;
};

struct Findings {
  /// The first, with its place.
  std::optional<std::string> mismatch;
  /// What is probably a mistake, but may be meant.
  Notes notes;
};

[[nodiscard]] Findings compare(const Call& call, std::span<const Declarator> parameters);

/// As `Type` would name it.
[[nodiscard]] std::string type_name(const Numbers& numbers);

}  // namespace portune::t1::signature
