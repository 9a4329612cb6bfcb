// Any text must give a stencil or an InputError, and all that is proved of a stencil must hold when
// its pixels run.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>

#include "core/error.hpp"
#include "tests/stencil/witness.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace portune;
  try {
    const stencil::Stencil parsed =
        stencil::parse_stencil("s.imcl", std::string(data, data + size));
    const stencil::Givens givens{.extent = {{20, 7, parsed.dimensions == 3 ? 3 : 1}}};
    if (const auto fault =
            testing::find_false_fact(parsed, givens, stencil::analyse(parsed, givens), size)) {
      std::cerr << *fault << '\n';
      std::abort();
    }
  } catch (const InputError&) {
    // A refusal is a right answer.
  }
  return 0;
}
