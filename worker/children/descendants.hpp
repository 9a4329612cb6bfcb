#pragma once

#include <sys/types.h>

#include <functional>

namespace portune::worker {

/// Visits each process below `ancestor` once, whatever its group or session. A process is visited
/// before its children are sought, so none can slip out from under a signal or a core mask. Orphans
/// are found only if `ancestor` is a subreaper, and only its main thread's children count.
void for_each_descendant(pid_t ancestor, const std::function<void(pid_t)>& visit);

}  // namespace portune::worker
