#pragma once

#include <cstddef>
#include <functional>

namespace portune::stencil::host {

/// Calls `work` for consecutive stretches of [0, count), each at most `stretch` long, on all the
/// cores that the process may use. If some throw, the error of the earliest is thrown.
void in_parallel(std::size_t count, std::size_t stretch,
                 const std::function<void(std::size_t begin, std::size_t end)>& work);

}  // namespace portune::stencil::host
