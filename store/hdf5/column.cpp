#include "store/hdf5/column.hpp"

#include <algorithm>

#include "store/hdf5/library.hpp"

namespace portune::store::hdf5 {
namespace {

/// Receives texts of variable length, which the library allocates.
class TextPointers {
 public:
  explicit TextPointers(std::size_t count) : m_pointers(count) {}
  TextPointers(const TextPointers&) = delete;
  TextPointers& operator=(const TextPointers&) = delete;
  ~TextPointers() { std::ranges::for_each(m_pointers, H5free_memory); }

  [[nodiscard]] std::vector<char*>& get() { return m_pointers; }

 private:
  std::vector<char*> m_pointers;
};

}  // namespace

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
  const Handle type = own(H5Dget_type(id()), path());
  if (H5Tis_variable_str(type.id()) > 0) {
    TextPointers pointers(size());
    read(text_type(H5T_VARIABLE), pointers.get().data());
    for (const char* stored : pointers.get()) {
      visit(stored == nullptr ? "" : unescape(stored));
    }
    return;
  }
  const std::size_t width = H5Tget_size(type.id());
  std::string cells(size() * width, '\0');
  read(text_type(width), cells.data());
  for (std::size_t start = 0; start < cells.size(); start += width) {
    const std::string_view cell = std::string_view(cells).substr(start, width);
    visit(unescape(cell.substr(0, cell.find('\0'))));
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
