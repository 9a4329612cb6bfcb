// Each command lives in the file of its name.
#pragma once

#include <memory>

#include "cli/command.hpp"

namespace portune::cli {}  // namespace portune::cli
