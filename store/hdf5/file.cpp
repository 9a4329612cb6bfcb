#include "store/hdf5/file.hpp"

#include "core/support/digest.hpp"
#include "store/hdf5/library.hpp"

namespace portune::store::hdf5 {
namespace {

constexpr std::size_t image_growth_bytes = std::size_t{1} << 20U;

/// The setting is per thread.
void silence_library() { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); }

}  // namespace

std::optional<File> File::open(const std::filesystem::path& path) {
  silence_library();
  if (check(H5Fis_hdf5(path.c_str())) == 0) {
    return std::nullopt;
  }
  const Handle access = own(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(access.id(), false, true));
  return File(own(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access.id())));
}

File File::in_memory() {
  silence_library();
  const Handle access = own(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_fapl_core(access.id(), image_growth_bytes, false));
  // The 1.8 format has checksums on its metadata, and unlike later ones no mark for an open file.
  check(H5Pset_libver_bounds(access.id(), H5F_LIBVER_V18, H5F_LIBVER_V18));
  // The library would first load any file on disk that has this name.
  return File(own(H5Fcreate(unique_name().c_str(), H5F_ACC_EXCL, H5P_DEFAULT, access.id())));
}

Group File::root() const { return {own(H5Gopen2(m_handle.id(), "/", H5P_DEFAULT), "/"), "/"}; }

std::string_view File::image() {
  check(H5Fflush(m_handle.id(), H5F_SCOPE_LOCAL));
  const auto size = static_cast<std::size_t>(check(H5Fget_file_image(m_handle.id(), nullptr, 0)));
  // The driver's handle points at its buffer, which saves a copy as large as the file.
  void* buffer = nullptr;
  check(H5Fget_vfd_handle(m_handle.id(), H5P_DEFAULT, &buffer));
  return {*static_cast<const char* const*>(buffer), size};
}

}  // namespace portune::store::hdf5
