// Which of a kernel's buffers could not take negative numbers. It is a guess, on the safe side.
#pragma once

#include "core/t1/starter/kernel_text.hpp"

namespace portune::t1::starter {

/// The names whose values may reach a root, a logarithm, a divisor, an address, a loop's bounds,
/// an atomic operation or one of the `unsigned_buffers`. `buffers` are all of the kernel's.
[[nodiscard]] Words needing_no_sign(const KernelText& text, const Words& buffers,
                                    Words unsigned_buffers);

}  // namespace portune::t1::starter
