#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "store/hdf5/column.hpp"
#include "store/hdf5/object.hpp"

namespace portune::store::hdf5 {

/// Any text can name a member: what HDF5 forbids in a name is percent-encoded.
class Group : public Object {
 public:
  using Object::Object;

  Group add_group(const std::string& name);
  /// Gives a group of the same file a second name.
  void add_link(const std::string& name, const Group& target);
  template <Element T>
  Column add_column(const std::string& name, const std::vector<T>& values);
  Column add_column(const std::string& name, std::span<const std::string> texts);
  /// Entry i is `labels[codes[i]]`.
  Column add_column(const std::string& name, std::span<const std::string> labels,
                    std::span<const std::uint32_t> codes);
  /// One entry with a line for each text, which spares many texts the padding to the longest.
  Column add_lines(const std::string& name, std::span<const std::string_view> texts);

  [[nodiscard]] std::size_t member_count() const;
  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] Group group(const std::string& name) const;
  [[nodiscard]] Column column(const std::string& name) const;
  /// The members, which must all be columns, in the order in which they were added.
  [[nodiscard]] std::vector<Column> columns() const;

 private:
  [[nodiscard]] std::string path_of(const std::string& name) const;
  Column write(const std::string& name, const Handle& type, std::size_t count,
               const void* elements);
};

}  // namespace portune::store::hdf5
