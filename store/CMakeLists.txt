portune_library(store
  csv.cpp
  files.cpp
  hdf5/column.cpp
  hdf5/file.cpp
  hdf5/group.cpp
  hdf5/library.cpp
  hdf5/object.cpp
  journal.cpp
  journal_file.cpp
  run_file.cpp
  snapshot.cpp
  snapshot_context.cpp
  snapshot_parameters.cpp
  snapshot_results.cpp
)
target_link_libraries(portune_store PUBLIC portune_core PRIVATE HDF5::HDF5 ZLIB::ZLIB)
