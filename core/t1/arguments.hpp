// A kernel's arguments and the buffers behind them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/t1/fill.hpp"
#include "core/t1/output.hpp"
#include "core/t1/signature/call.hpp"
#include "core/t1/sources.hpp"

namespace portune::t1 {

/// An argument in device memory. Its position among the vectors is its BufferId.
struct VectorArgument {
  Buffer buffer;
  Fill initial;
  /// Absent if it is read-only.
  std::optional<Output> output;
};

struct ScalarRecipe {
  DataType type;
  Fill value;
};

struct LocalRecipe {
  Formula size;
  std::size_t element_bytes = 1;
  /// OpenCL has no empty arguments, while CUDA simply adds up the sizes.
  bool may_be_empty = false;
};

/// Becomes an Argument once the configuration is known.
using ArgumentRecipe = std::variant<BufferArgument, ScalarRecipe, LocalRecipe>;

struct Arguments {
  std::vector<VectorArgument> vectors;
  std::vector<ArgumentRecipe> in_call_order;
  /// Of those. `SharedMemory`, which comes last, has none.
  std::vector<std::string> names;
  /// For CUDA.
  std::vector<Symbol> symbols;
  /// What the file says of each of `in_call_order`, to compare with the kernel's signature.
  std::vector<signature::Passed> declared;

  [[nodiscard]] std::vector<Argument> bind(std::span<const Value> configuration) const;
  /// The entries "arguments", "input data", "reference" and "tolerances".
  [[nodiscard]] Identity identity() const;
};

/// Reads `Arguments`, `ReferenceArguments` and `SharedMemory` from the kernel's specification.
/// The variables of `scope` are `parameters`.
[[nodiscard]] Arguments read_arguments(const Source& source, std::span<const Parameter> parameters,
                                       const Scope& scope, Files& files);

/// Those of `all` that one launch of a pipeline names, and its `SharedMemory`. It keeps every
/// vector, so that ids mean the same in all launches.
[[nodiscard]] Arguments arguments_of_launch(const Source& launch, const Arguments& all,
                                            const Scope& scope);

}  // namespace portune::t1
