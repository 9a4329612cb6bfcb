#pragma once

#include <sys/types.h>

#include "devices/cores.hpp"

namespace portune::devices {

/// Gives each thread of a CPU runtime one of the cores to itself. They sleep between launches, and
/// Linux often wakes two of them on one core and leaves another idle, which doubles a launch's time
/// on two cores. Does nothing unless the process has just one thread for each core, besides its
/// main one.
void pin_runtime_threads(pid_t process, const Cores& cores);

}  // namespace portune::devices
