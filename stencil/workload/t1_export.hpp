// A stencil as a T1 problem, for portune and for other tuners.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stencil/workload/workload.hpp"

namespace portune::stencil {

/// Stands in both text files, so that a later export can tell them from a user's own.
inline constexpr std::string_view export_mark = "Written by portune compile";

struct ExportedFile {
  /// Without a folder.
  std::string name;
  std::string contents;
};

struct T1Export {
  ExportedFile kernel;
  ExportedFile problem;
  /// The inputs that T1 cannot generate, and the right outputs.
  std::vector<ExportedFile> data;
  /// As the problem has them.
  std::vector<Parameter> parameters;
  std::vector<std::string> notes;
};

/// `parameters` are the kernel's, perhaps with fewer values. Evaluates the stencil on the host.
/// Throws InputError for what T1 cannot express.
[[nodiscard]] T1Export export_t1(const StencilWorkload& workload,
                                 std::vector<Parameter> parameters);

}  // namespace portune::stencil
