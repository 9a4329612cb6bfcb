// A kernel's file as tokens, with all `#if` branches alike.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/t1/signature/tokens.hpp"
#include "core/t1/source_text.hpp"

namespace portune::t1::starter {

struct KernelText {
  struct Macro {
    Words parameters;
    Words body;
  };

  /// With the bodies of macros.
  signature::Tokens code;
  /// What `#if` and `#elif` test.
  signature::Tokens conditions;
  /// Both in their order, without the other kernels.
  signature::Tokens own;
  /// The macros that stand for one integer.
  std::map<std::string, int, std::less<>> constants;
  /// What an `#ifndef` gives a macro that its builder leaves out.
  std::map<std::string, std::string, std::less<>> fallbacks;
  /// The other macros, and their parameters.
  Words defined;
  /// The words of each definition.
  std::map<std::string, Macro> macros;
  /// What `#ifdef` asks for.
  Words switches;
};

/// `kernel` is needed only if the source has several.
[[nodiscard]] KernelText text_of(std::string_view source, const std::optional<std::string>& kernel);

/// The namespaces that a CUDA kernel is in, as in "blas::".
[[nodiscard]] std::string namespaces_of(const KernelText& text, std::string_view kernel);

/// Past either end there are semicolons.
[[nodiscard]] std::string_view token_at(signature::TokenSpan tokens, std::ptrdiff_t i);

/// From `first` up to the bracket that closes around it, or any of `ends` that is in no brackets.
[[nodiscard]] signature::TokenSpan expression_at(signature::TokenSpan tokens, std::ptrdiff_t first,
                                                 std::string_view ends = "");

/// Whether one of the blank-separated `parts` is in `name`, in any letter case.
[[nodiscard]] bool mentions(const std::string& name, std::string_view parts);

}  // namespace portune::t1::starter
