// The parts of a snapshot that say what was measured, where and how. Each reader needs what the
// ones before it give.
#pragma once

#include "core/run.hpp"
#include "store/hdf5/group.hpp"

namespace portune::store {

void write_problem(hdf5::Group& group, const ProblemRecord& problem);
[[nodiscard]] ProblemRecord read_problem(const hdf5::Group& group);

void write_devices(hdf5::Group& root, const Run& run);
void read_devices(const hdf5::Group& root, Run& run);

void write_sessions(hdf5::Group& root, const Run& run);
void read_sessions(const hdf5::Group& root, Run& run);

void write_attempts(hdf5::Group& root, const Run& run);
void read_attempts(const hdf5::Group& root, Run& run);

}  // namespace portune::store
