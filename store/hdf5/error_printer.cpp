#include "store/hdf5/error_printer.hpp"

#include <hdf5.h>

namespace portune::store::hdf5 {

KeptErrorPrinter::KeptErrorPrinter() {
  H5E_auto2_t printer = nullptr;
  void* data = nullptr;
  H5Eget_auto2(H5E_DEFAULT, &printer, &data);
  m_restore = [printer, data] { H5Eset_auto2(H5E_DEFAULT, printer, data); };
}

}  // namespace portune::store::hdf5
