#include "store/hdf5/group.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "store/hdf5/library.hpp"

namespace portune::store::hdf5 {
namespace {

constexpr std::size_t most_compact_bytes = std::size_t{32} << 10U;
constexpr std::size_t chunk_bytes = std::size_t{256} << 10U;

std::string link_name(const std::string& name) {
  std::string link;
  for (const char byte : name) {
    if (byte == '/' || byte == '%' || byte == '\0' || name == ".") {
      link += fmt::format("%{:02X}", static_cast<int>(byte));
    } else {
      link += byte;
    }
  }
  return link.empty() ? "%" : link;
}

std::size_t divide_up(std::size_t total, std::size_t part) { return (total + part - 1) / part; }

/// Puts the data under a checksum: a small column's in its header, a large one's in its chunks.
Handle storage_for(const Handle& type, std::size_t count) {
  Handle storage = own(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_obj_track_times(storage.id(), false));
  const std::size_t bytes = count * H5Tget_size(type.id());
  if (bytes <= most_compact_bytes) {
    check(H5Pset_layout(storage.id(), H5D_COMPACT));
  } else {
    const hsize_t chunk = divide_up(count, divide_up(bytes, chunk_bytes));
    check(H5Pset_chunk(storage.id(), 1, &chunk));
    check(H5Pset_fletcher32(storage.id()));
  }
  return storage;
}

}  // namespace

Group Group::add_group(const std::string& name) {
  const Handle ordered = own(H5Pcreate(H5P_GROUP_CREATE));
  check(H5Pset_link_creation_order(ordered.id(), H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
  const std::string place = path_of(name);
  return {
      own(H5Gcreate2(id(), link_name(name).c_str(), H5P_DEFAULT, ordered.id(), H5P_DEFAULT), place),
      place};
}

void Group::add_link(const std::string& name, const Group& target) {
  check(H5Olink(target.id(), id(), link_name(name).c_str(), H5P_DEFAULT, H5P_DEFAULT), path());
}

template <Element T>
Column Group::add_column(const std::string& name, const std::vector<T>& values) {
  return write(name, element_type<T>(), values.size(), values.data());
}

Column Group::add_column(const std::string& name, std::span<const std::string> texts) {
  std::vector<std::uint32_t> codes(texts.size());
  std::iota(codes.begin(), codes.end(), 0U);
  return add_column(name, texts, codes);
}

Column Group::add_column(const std::string& name, std::span<const std::string> labels,
                         std::span<const std::uint32_t> codes) {
  std::vector<std::string> stored(labels.size());
  std::ranges::transform(labels, stored.begin(), escape);
  std::size_t width = 1;
  for (const std::string& label : stored) {
    width = std::max(width, label.size());
  }
  std::string cells(codes.size() * width, '\0');
  for (std::size_t i = 0; i < codes.size(); ++i) {
    stored[codes[i]].copy(&cells[i * width], width);
  }
  return write(name, text_type(width), codes.size(), cells.data());
}

Column Group::add_lines(const std::string& name, std::span<const std::string_view> texts) {
  std::string lines;
  for (const std::string_view text : texts) {
    append_escaped_line(lines, text);
  }
  return write(name, text_type(std::max<std::size_t>(lines.size(), 1)), 1, lines.c_str());
}

std::size_t Group::member_count() const {
  H5G_info_t info{};
  check(H5Gget_info(id(), &info), path());
  return info.nlinks;
}

bool Group::has(const std::string& name) const {
  return check(H5Lexists(id(), link_name(name).c_str(), H5P_DEFAULT), path()) > 0;
}

Group Group::group(const std::string& name) const {
  const std::string place = path_of(name);
  return {own(H5Gopen2(id(), link_name(name).c_str(), H5P_DEFAULT), place), place};
}

Column Group::column(const std::string& name) const {
  const std::string place = path_of(name);
  return {own(H5Dopen2(id(), link_name(name).c_str(), H5P_DEFAULT), place), place};
}

std::vector<Column> Group::columns() const {
  std::vector<Column> members;
  for (std::size_t i = 0, count = member_count(); i < count; ++i) {
    const std::string place = fmt::format("member {} of {}", i, path());
    members.emplace_back(
        own(H5Oopen_by_idx(id(), ".", H5_INDEX_CRT_ORDER, H5_ITER_INC, i, H5P_DEFAULT), place),
        place);
  }
  return members;
}

std::string Group::path_of(const std::string& name) const {
  return (path() == "/" ? "" : path()) + "/" + link_name(name);
}

Column Group::write(const std::string& name, const Handle& type, std::size_t count,
                    const void* elements) {
  const std::string place = path_of(name);
  const hsize_t extent = count;
  const Handle space = own(H5Screate_simple(1, &extent, nullptr));
  Column created(own(H5Dcreate2(id(), link_name(name).c_str(), type.id(), space.id(), H5P_DEFAULT,
                                storage_for(type, count).id(), H5P_DEFAULT),
                     place),
                 place);
  if (count > 0) {
    check(H5Dwrite(created.id(), type.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, elements), place);
  }
  return created;
}

template Column Group::add_column(const std::string&, const std::vector<Flag>&);
template Column Group::add_column(const std::string&, const std::vector<std::uint32_t>&);
template Column Group::add_column(const std::string&, const std::vector<std::uint64_t>&);
template Column Group::add_column(const std::string&, const std::vector<std::int64_t>&);
template Column Group::add_column(const std::string&, const std::vector<double>&);

}  // namespace portune::store::hdf5
