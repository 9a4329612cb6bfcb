// Writing what a command makes to the file that `-o` names.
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
/// InputError if `output` is one of `inputs`, or holds results.
void write_output(const std::string& output, std::span<const std::string> inputs,
                  const Document& document);

}  // namespace portune::cli
