#include "store/hdf5/column.hpp"

#include <string_view>

#include "core/support/text.hpp"
#include "store/hdf5/library.hpp"

namespace portune::store::hdf5 {

Column::Kind Column::kind() const {
  switch (H5Tget_class(own(H5Dget_type(id()), path()).id())) {
    case H5T_INTEGER:
      return Kind::integer;
    case H5T_FLOAT:
      return Kind::real;
    case H5T_ENUM:
      return Kind::flag;
    case H5T_STRING:
      return Kind::text;
    default:
      throw Error(path() + ": holds neither numbers nor texts");
  }
}

std::size_t Column::size() const {
  const Handle space = own(H5Dget_space(id()), path());
  return static_cast<std::size_t>(check(H5Sget_simple_extent_npoints(space.id()), path()));
}

template <Element T>
std::vector<T> Column::numbers() const {
  std::vector<T> values(size());
  read(element_type<T>(), values.data());
  return values;
}

std::vector<std::string> Column::texts() const {
  std::vector<std::string> all;
  for_each_text([&](std::string text) { all.push_back(std::move(text)); });
  return all;
}

void Column::for_each_text(const std::function<void(std::string)>& visit) const {
  for_each_cell([&](std::string_view cell) { visit(unescape(cell)); });
}

void Column::for_each_line(const std::function<void(std::string)>& visit) const {
  for_each_cell([&](std::string_view cell) {
    std::vector<std::string_view> lines = split(cell, '\n');
    lines.pop_back();
    for (const std::string_view line : lines) {
      visit(unescape(line));
    }
  });
}

void Column::for_each_cell(const std::function<void(std::string_view)>& visit) const {
  const std::size_t width = H5Tget_size(own(H5Dget_type(id()), path()).id());
  std::string cells(size() * width, '\0');
  read(text_type(width), cells.data());
  for (std::size_t start = 0; start < cells.size(); start += width) {
    visit(std::string_view(cells).substr(start, width));
  }
}

void Column::read(const Handle& type, void* elements) const {
  if (size() > 0) {
    check(H5Dread(id(), type.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, elements), path());
  }
}

template std::vector<Flag> Column::numbers() const;
template std::vector<std::uint32_t> Column::numbers() const;
template std::vector<std::uint64_t> Column::numbers() const;
template std::vector<std::int64_t> Column::numbers() const;
template std::vector<double> Column::numbers() const;

}  // namespace portune::store::hdf5
