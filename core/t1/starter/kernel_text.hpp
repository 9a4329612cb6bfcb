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
  /// What `#ifdef` asks for.
  Words switches;
};

/// `kernel` is needed only if the source has several.
[[nodiscard]] KernelText text_of(std::string_view source, const std::optional<std::string>& kernel);

/// The namespaces that a CUDA kernel is in, as in "blas::".
[[nodiscard]] std::string namespaces_of(const KernelText& text, std::string_view kernel);

/// Past either end there are semicolons.
[[nodiscard]] std::string_view token_at(signature::TokenSpan tokens, std::ptrdiff_t i);

}  // namespace portune::t1::starter
