// Small stencils for the tests of the language and of the analysis.
#pragma once

#include <string>

#include "core/error.hpp"
#include "stencil/analysis/analysis.hpp"

namespace portune::testing {

/// A file with `before` on line 2 and `body` on line 4.
inline std::string stencil_text(const std::string& body, const std::string& before = "") {
  return "#pragma imcl grid(in)\n" + before +
         "\nvoid f(Image<float> in, Image<float> out, Image<int> flow, float* w, int r, float "
         "sigma, "
         "int width) {\n" +
         body + "\n}\n";
}

/// The message with which the text is refused, or "accepted".
inline std::string refusal_of(const std::string& text, const stencil::Givens& givens = {}) {
  try {
    std::ignore = stencil::analyse(stencil::parse_stencil("s.imcl", text), givens);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

inline std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) {
    all += text;
  }
  return all;
}

}  // namespace portune::testing
