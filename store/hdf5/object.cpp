#include "store/hdf5/object.hpp"

#include <algorithm>

#include "store/hdf5/library.hpp"

namespace portune::store::hdf5 {

static_assert(std::same_as<hid_t, std::int64_t>);

Handle::~Handle() {
  if (m_id >= 0) {
    H5Idec_ref(m_id);
  }
}

template <Element T>
void Object::set(const std::string& attribute, T value) {
  write_attribute(attribute, element_type<T>(), &value);
}

void Object::set(const std::string& attribute, std::string_view text) {
  const std::string stored = escape(text);
  write_attribute(attribute, text_type(std::max<std::size_t>(stored.size(), 1)), stored.c_str());
}

bool Object::has_text(const std::string& attribute) const {
  return check(H5Aexists(id(), attribute.c_str()), m_path) > 0 && is_text_type(type_of(attribute));
}

template <Element T>
T Object::number(const std::string& attribute) const {
  T value{};
  read_attribute(attribute, element_type<T>(), &value);
  return value;
}

std::string Object::text(const std::string& attribute) const {
  std::string stored(H5Tget_size(type_of(attribute).id()), '\0');
  read_attribute(attribute, text_type(stored.size()), stored.data());
  return unescape(stored);
}

Handle Object::type_of(const std::string& attribute) const {
  const std::string subject = path_of_attribute(attribute);
  return own(H5Aget_type(own(H5Aopen(id(), attribute.c_str(), H5P_DEFAULT), subject).id()),
             subject);
}

void Object::write_attribute(const std::string& name, const Handle& type, const void* value) {
  const Handle space = own(H5Screate(H5S_SCALAR));
  const Handle attribute =
      own(H5Acreate2(id(), name.c_str(), type.id(), space.id(), H5P_DEFAULT, H5P_DEFAULT), m_path);
  check(H5Awrite(attribute.id(), type.id(), value), m_path);
}

void Object::read_attribute(const std::string& name, const Handle& type, void* value) const {
  const std::string subject = path_of_attribute(name);
  const Handle attribute = own(H5Aopen(id(), name.c_str(), H5P_DEFAULT), subject);
  if (H5Sget_simple_extent_npoints(own(H5Aget_space(attribute.id()), subject).id()) != 1) {
    throw Error(subject + ": not a single value");
  }
  check(H5Aread(attribute.id(), type.id(), value), subject);
}

template void Object::set(const std::string&, std::uint32_t);
template void Object::set(const std::string&, std::uint64_t);
template void Object::set(const std::string&, double);
template std::uint32_t Object::number(const std::string&) const;
template std::uint64_t Object::number(const std::string&) const;
template double Object::number(const std::string&) const;

}  // namespace portune::store::hdf5
