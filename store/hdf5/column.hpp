#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "store/hdf5/object.hpp"

namespace portune::store::hdf5 {

/// A dataset of one dimension.
class Column : public Object {
 public:
  enum class Kind : std::uint8_t { integer, real, flag, text };

  using Object::Object;

  [[nodiscard]] Kind kind() const;
  [[nodiscard]] std::size_t size() const;

  template <Element T>
  [[nodiscard]] std::vector<T> numbers() const;
  [[nodiscard]] std::vector<std::string> texts() const;
  /// For columns too long to hold as strings.
  void for_each_text(const std::function<void(std::string)>& visit) const;
  /// Gives back what Group::add_lines was given.
  void for_each_line(const std::function<void(std::string)>& visit) const;

 private:
  void for_each_cell(const std::function<void(std::string_view)>& visit) const;
  void read(const Handle& type, void* elements) const;
};

}  // namespace portune::store::hdf5
