// Writing what a command makes to the file that a flag names.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace portune::cli {

using Write = std::function<void(std::string_view)>;
/// Hands its text to the function, piece by piece.
using Document = std::function<void(const Write&)>;

/// A file is replaced whole or not at all; a pipe or a device is written in place. Throws
/// InputError if `output` is one of `inputs`, which need not exist yet, or holds results.
void write_output(const std::string& output, std::span<const std::string> inputs,
                  const Document& document, std::string_view flag = "-o");

/// Throws now what `write_output` would, for a command with long work before it. Writes nothing.
void check_output(const std::string& output, std::span<const std::string> inputs,
                  std::string_view flag = "-o");

/// With the folders above it. Throws InputError, naming the flag.
void make_output_folder(const std::string& folder, std::string_view flag);

}  // namespace portune::cli
