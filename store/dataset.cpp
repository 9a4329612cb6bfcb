#include "store/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/arrays/npy.hpp"
#include "store/hdf5/file.hpp"
#include "store/hdf5/library.hpp"

namespace portune::store {
namespace {

/// The full path of every dataset.
std::vector<std::string> datasets_in(const hdf5::Group& root) {
  const H5L_iterate_t collect = [](hid_t group, const char* name, const H5L_info_t*, void* paths) {
    // A link may lead nowhere.
    const hdf5::Handle object(H5Oopen(group, name, H5P_DEFAULT));
    if (object.id() >= 0 && H5Iget_type(object.id()) == H5I_DATASET) {
      static_cast<std::vector<std::string>*>(paths)->push_back(fmt::format("/{}", name));
    }
    return herr_t{0};
  };
  std::vector<std::string> paths;
  hdf5::check(H5Lvisit(root.id(), H5_INDEX_NAME, H5_ITER_INC, collect, &paths));
  return paths;
}

std::string dataset_listing(const std::vector<std::string>& paths) {
  constexpr std::size_t most_listed = 20;
  const std::span listed(paths.data(), std::min(paths.size(), most_listed));
  return fmt::format("{}{}", fmt::join(listed, ", "), paths.size() > most_listed ? ", ..." : "");
}

std::string choose_dataset(const hdf5::Group& root, const DatasetChoice& choice) {
  if (choice.path &&
      hdf5::Handle(H5Dopen2(root.id(), choice.path->c_str(), H5P_DEFAULT)).id() >= 0) {
    return *choice.path;
  }
  const std::vector<std::string> paths = datasets_in(root);
  if (paths.empty()) {
    throw InputError("holds no dataset");
  }
  if (choice.path) {
    throw InputError(
        fmt::format("has no dataset '{}', only {}", *choice.path, dataset_listing(paths)));
  }
  for (const std::string& name : choice.names) {
    std::vector<std::string> named = paths;
    std::erase_if(named, [&](const std::string& path) { return !path.ends_with('/' + name); });
    if (named.size() == 1) {
      return named.front();
    }
    if (!named.empty()) {
      throw InputError(fmt::format("has several datasets named '{}', so add the key 'Dataset': {}",
                                   name, dataset_listing(named)));
    }
  }
  if (paths.size() > 1) {
    throw InputError(fmt::format("has no dataset named '{}', so add the key 'Dataset': {}",
                                 fmt::join(choice.names, "' or '"), dataset_listing(paths)));
  }
  return paths.front();
}

[[noreturn]] void refuse_dataset_type() {
  throw InputError("it holds neither numbers of up to 64 bits nor records of them");
}

std::string descr_of(const hdf5::Handle& type);

std::string number_descr(const hdf5::Handle& type, char kind) {
  const std::size_t bytes = H5Tget_size(type.id());
  // Of the reals of 16 bits, IEEE's half has this bias and bfloat16 another.
  constexpr std::size_t half_bias = 15;
  if (bytes > sizeof(double) || H5Tget_precision(type.id()) != 8 * bytes ||
      (kind == 'f' && bytes == 2 && H5Tget_ebias(type.id()) != half_bias)) {
    refuse_dataset_type();
  }
  return fmt::format("'{}{}{}'", H5Tget_order(type.id()) == H5T_ORDER_BE ? '>' : '<', kind, bytes);
}

/// With the gaps between the members, which a structure in a kernel has too.
std::string record_descr(const hdf5::Handle& type) {
  std::map<std::size_t, hdf5::Handle> members;
  for (unsigned i = 0; std::cmp_less(i, H5Tget_nmembers(type.id())); ++i) {
    members.emplace(H5Tget_member_offset(type.id(), i),
                    hdf5::own(H5Tget_member_type(type.id(), i)));
  }
  std::string fields;
  std::size_t end = 0;
  const auto pad_to = [&](std::size_t offset) {
    fields += offset > end ? fmt::format("('','V{}'),", offset - end) : "";
  };
  for (const auto& [offset, member] : members) {
    pad_to(offset);
    fields += fmt::format("('',{}),", descr_of(member));
    end = offset + H5Tget_size(member.id());
  }
  pad_to(H5Tget_size(type.id()));
  return '[' + fields + ']';
}

/// The type as a .npy file's header gives it.
std::string descr_of(const hdf5::Handle& type) {
  const std::size_t bytes = H5Tget_size(type.id());
  switch (H5Tget_class(type.id())) {
    case H5T_INTEGER:
      return number_descr(type, H5Tget_sign(type.id()) == H5T_SGN_NONE ? 'u' : 'i');
    case H5T_FLOAT:
      return number_descr(type, 'f');
    case H5T_ENUM:
      return H5Tequal(type.id(), hdf5::element_type<hdf5::Flag>().id()) > 0
                 ? "'b1'"
                 : descr_of(hdf5::own(H5Tget_super(type.id())));
    case H5T_COMPOUND:
      return record_descr(type);
    case H5T_ARRAY: {
      const hdf5::Handle item = hdf5::own(H5Tget_super(type.id()));
      return fmt::format("[('',{},({},))]", descr_of(item), bytes / H5Tget_size(item.id()));
    }
    default:
      if (H5Tget_class(type.id()) != H5T_OPAQUE && !hdf5::is_text_type(type)) {
        refuse_dataset_type();
      }
      return fmt::format("'V{}'", bytes);
  }
}

/// The library's own error would speak only of a missing folder of plug-ins.
void require_filters(const hdf5::Handle& dataset) {
  const hdf5::Handle storage = hdf5::own(H5Dget_create_plist(dataset.id()));
  for (unsigned i = 0; std::cmp_less(i, H5Pget_nfilters(storage.id())); ++i) {
    std::array<char, 64> name{};
    const H5Z_filter_t filter = hdf5::check(H5Pget_filter2(
        storage.id(), i, nullptr, nullptr, nullptr, name.size() - 1, name.data(), nullptr));
    if (H5Zfilter_avail(filter) <= 0) {
      throw InputError(fmt::format(
          "the HDF5 library lacks its filter '{}'; save it with gzip, or set HDF5_PLUGIN_PATH",
          name.data()));
    }
  }
}

std::string dataset_as_npy(const hdf5::Handle& dataset, std::size_t most_bytes) {
  const hdf5::Handle type = hdf5::own(H5Dget_type(dataset.id()));
  const hdf5::Handle space = hdf5::own(H5Dget_space(dataset.id()));
  const auto items =
      static_cast<std::size_t>(hdf5::check(H5Sget_simple_extent_npoints(space.id())));
  const std::size_t item_bytes = std::max<std::size_t>(H5Tget_size(type.id()), 1);
  if (items == 0 || items > most_bytes / item_bytes) {
    throw InputError(items == 0 ? "it is empty"
                                : fmt::format("it passes the limit of {} MiB", most_bytes >> 20U));
  }
  require_filters(dataset);
  std::array<hsize_t, H5S_MAX_RANK> sides{};
  const int rank = hdf5::check(H5Sget_simple_extent_dims(space.id(), sides.data(), nullptr));

  std::string npy = npy_header(descr_of(type), ArrayShape(sides.begin(), sides.begin() + rank));
  const std::size_t start = npy.size();
  npy.resize(start + items * item_bytes);
  hdf5::check(H5Dread(dataset.id(), type.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, &npy[start]));
  return npy;
}

}  // namespace

Dataset read_dataset(const std::string& file, const DatasetChoice& choice, std::size_t most_bytes) {
  try {
    const std::optional<hdf5::File> opened = hdf5::File::open(file);
    if (!opened) {
      throw InputError("is no HDF5 file; for raw bytes and .npy files the FillType is BinaryRaw");
    }
    const hdf5::Group root = opened->root();
    const std::string path = choose_dataset(root, choice);
    try {
      return {path, dataset_as_npy(hdf5::own(H5Dopen2(root.id(), path.c_str(), H5P_DEFAULT)),
                                   most_bytes)};
    } catch (const InputError& error) {
      throw InputError(fmt::format("has the dataset '{}', but {}", path, error.what()));
    }
  } catch (const hdf5::Error& error) {
    throw InputError(fmt::format("cannot be read: {}", error.what()));
  }
}

}  // namespace portune::store
