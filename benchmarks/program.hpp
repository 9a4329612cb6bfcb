// For the benchmarks that are programs of their own.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/support/text.hpp"

namespace portune::benchmarks {

/// Gives `body` the arguments after the program's name, and returns the exit status.
template <class Body>
int run_main(int argc, char** argv, Body body) {
  try {
    body(std::vector<std::string>(argv + 1, argv + argc));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

[[nodiscard]] inline std::uint64_t count_argument(const std::vector<std::string>& arguments,
                                                  std::size_t position, std::uint64_t otherwise) {
  if (position >= arguments.size()) {
    return otherwise;
  }
  const std::uint64_t count = parse_number<std::uint64_t>(arguments[position]).value_or(0);
  if (count == 0) {
    throw InputError("'" + arguments[position] + "' is not a count");
  }
  return count;
}

}  // namespace portune::benchmarks
