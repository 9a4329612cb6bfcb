// The parts of a snapshot, each in the file of its name. The table in store/snapshot.cpp orders
// them.
#pragma once

#include "core/results/run.hpp"
#include "store/hdf5/group.hpp"

namespace portune::store {

void write_problems(hdf5::Group& root, const Run& run);
void read_problems(const hdf5::Group& root, Run& run);

void write_devices(hdf5::Group& root, const Run& run);
void read_devices(const hdf5::Group& root, Run& run);

void write_sessions(hdf5::Group& root, const Run& run);
void read_sessions(const hdf5::Group& root, Run& run);

void write_results(hdf5::Group& root, const Run& run);
void read_results(const hdf5::Group& root, Run& run);

void write_attempts(hdf5::Group& root, const Run& run);
void read_attempts(const hdf5::Group& root, Run& run);

void write_goals(hdf5::Group& root, const Run& run);
void read_goals(const hdf5::Group& root, Run& run);

void write_metrics(hdf5::Group& root, const Run& run);
void read_metrics(const hdf5::Group& root, Run& run);

void write_probes(hdf5::Group& root, const Run& run);
void read_probes(const hdf5::Group& root, Run& run);

void write_counts(hdf5::Group& root, const Run& run);
void read_counts(const hdf5::Group& root, Run& run);

void write_splits(hdf5::Group& root, const Run& run);
void read_splits(const hdf5::Group& root, Run& run);

}  // namespace portune::store
