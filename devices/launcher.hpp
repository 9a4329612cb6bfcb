// The MPI launcher, if any, that started this process.
#pragma once

#include <sys/types.h>

#include <optional>

namespace portune::devices {

/// The nearest ancestor that is `mpirun` or one of its daemons.
[[nodiscard]] std::optional<pid_t> find_launcher();

/// The process whose core mask says what this job was granted. Left alone, `mpirun` binds each
/// rank to a core or a socket; that is no grant, so the launcher's own mask counts instead. A
/// binding that the user or the batch system chose stands.
[[nodiscard]] pid_t grant_holder();

}  // namespace portune::devices
