// Writing what a command makes to the file that a flag names.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/problem.hpp"

namespace portune::cli {

using Write = std::function<void(std::string_view)>;
/// Hands its text to the function, piece by piece.
using Document = std::function<void(const Write&)>;

[[nodiscard]] Document document_of(std::string text);

/// A file is replaced whole or not at all; a pipe or a device is written in place. Throws
/// InputError if `output` is one of `inputs`, which need not exist yet, or holds results.
void write_output(const std::string& output, std::span<const std::string> inputs,
                  const Document& document, std::string_view flag = "-o");

/// As `write_output`, or to standard output if `-o` names no file.
void emit(const std::optional<std::string>& output, std::span<const std::string> inputs,
          const Document& document);

/// Throws now what `write_output` would, for a command with long work before it. Writes nothing.
void check_output(const std::string& output, std::span<const std::string> inputs,
                  std::string_view flag = "-o");

/// With the folders above it. Throws InputError, naming the flag.
void make_output_folder(const std::string& folder, std::string_view flag);

/// The files that the problem was read from, which no output may replace.
[[nodiscard]] std::vector<std::string> paths_in(const ProblemBundle& bundle);

}  // namespace portune::cli
