#pragma once

#include <functional>

namespace portune::store::hdf5 {

/// Opening a file stops the library from printing errors. For the sake of an application that uses
/// HDF5 itself, this puts back whatever printed them when it was made.
class KeptErrorPrinter {
 public:
  KeptErrorPrinter();
  KeptErrorPrinter(const KeptErrorPrinter&) = delete;
  KeptErrorPrinter& operator=(const KeptErrorPrinter&) = delete;
  ~KeptErrorPrinter() { m_restore(); }

 private:
  std::function<void()> m_restore;
};

}  // namespace portune::store::hdf5
