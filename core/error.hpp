// The errors that end a command. A configuration's failure is a result, not one of these.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace portune {

/// The user's command or file is at fault: exit status 2. Name the file, the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The machine, a driver or a library is at fault: exit status 3.
class SystemError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws a SystemError that reads "<action>: <what errno says>".
[[noreturn]] void throw_errno(std::string_view action);

/// "; did you mean 'x'?" for the known name that `name` most likely misspells, or nothing.
[[nodiscard]] std::string suggestion(std::string_view name, std::span<const std::string> known);

}  // namespace portune
