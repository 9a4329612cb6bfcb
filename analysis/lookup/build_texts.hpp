// A configuration as a compiler takes it.
#pragma once

#include <array>
#include <set>
#include <string>

#include "analysis/lookup/subject.hpp"

namespace portune::analysis::lookup {

/// For OpenCL and for CUDA. A problem with a kernel in only one has the same for both.
using TextByLanguage = std::array<std::string, 2>;

/// As portune_answer describes them.
struct BuildTexts {
  TextByLanguage options;
  std::string defines;
};

/// An answer has those of the first launch.
[[nodiscard]] TextByLanguage compiler_options_of(const Subject& subject, std::size_t launch = 0);

/// A parameter is left out of a text where its name or value would mean more than one definition.
/// `notes` then gains a sentence that says so.
[[nodiscard]] BuildTexts build_texts(const Subject& subject, const Values& configuration,
                                     std::set<std::string>& notes);

}  // namespace portune::analysis::lookup
