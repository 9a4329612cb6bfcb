// All that goes to standard error. Results go to standard output.
#pragma once

#include <cstdio>
#include <span>
#include <string>

namespace portune::cli {

/// As it is. A failed write is ignored: a closed terminal is no reason to lose a run.
inline void print_progress(const std::string& text) { std::fputs(text.c_str(), stderr); }

/// What was decided or left out.
inline void print_note(const std::string& text) { print_progress("note: " + text + '\n'); }
/// Why a result may be wrong.
inline void print_warning(const std::string& text) { print_progress("warning: " + text + '\n'); }
/// Why the command fails.
inline void print_error(const std::string& text) { print_progress("portune: " + text + '\n'); }

inline void print_notes(std::span<const std::string> texts) {
  for (const std::string& text : texts) {
    print_note(text);
  }
}

}  // namespace portune::cli
