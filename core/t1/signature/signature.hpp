// The parameters of a program's kernels, read from its text with no compiler and no device.
//
// A compiler would not do: OpenCL names a typedef and not what it stands for, and PTX does not say
// what a pointer leads to. Whatever the text leaves open is reported as unknown, never guessed.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/t1/signature/declarator.hpp"

namespace portune::t1::signature {

struct TemplateParameter {
  std::string name;
  bool is_type = false;
};

struct Signature {
  std::string kernel;
  std::vector<TemplateParameter> template_parameters;
  /// Nothing if even their number is unknown.
  std::optional<std::vector<Declarator>> parameters;
};

/// Of every kernel that the program defines; none if it cannot be read. Its source must have its
/// includes expanded and its parameters defined. `template_arguments` is as "<float, 4>".
[[nodiscard]] std::vector<Signature> read_signatures(const Program& program, Language language,
                                                     std::string_view template_arguments = {});

/// Of the kernel that a launch names, as "blas::axpy<float, 4>".
[[nodiscard]] std::optional<std::vector<Declarator>> parameters_of(const Program& program,
                                                                   Language language,
                                                                   std::string_view kernel);

}  // namespace portune::t1::signature
