#include "core/arrays/array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "core/workload/element.hpp"

namespace portune {
namespace {

static_assert(std::endian::native == std::endian::little);

/// It holds every value of every element type.
using Widest = long double;

/// In floating point, since a file may claim any shape.
Widest bytes_needed(ElementType type, const ArrayShape& shape) {
  auto bytes = static_cast<Widest>(size_of(type));
  for (const std::int64_t side : shape) {
    bytes *= static_cast<Widest>(side);
  }
  return bytes;
}

template <class T>
bool holds_exactly(Widest value) {
  if constexpr (std::is_integral_v<T>) {
    return value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max() &&
           static_cast<T>(value) == value;
  } else {
    return std::isnan(value) || static_cast<Widest>(static_cast<T>(value)) == value;
  }
}

ArrayShape index_of(std::size_t position, const ArrayShape& shape) {
  ArrayShape index(shape.size());
  auto rest = static_cast<std::int64_t>(position);
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    index[axis] = rest % shape[axis];
    rest /= shape[axis];
  }
  return index;
}

/// Returns the position of the first element that does not survive, or the length.
template <class From, class To>
std::size_t convert_elements(std::span<const From> from, std::span<To> to) {
  for (std::size_t i = 0; i < from.size(); ++i) {
    const auto value = static_cast<Widest>(from[i]);
    if (!holds_exactly<To>(value)) {
      return i;
    }
    to[i] = static_cast<To>(value);
  }
  return from.size();
}

}  // namespace

std::size_t Array::length() const { return bytes.size() / size_of(type); }

Array zeroed_array(ElementType type, ArrayShape shape) {
  const auto bytes = static_cast<std::size_t>(bytes_needed(type, shape));
  return {type, std::move(shape), std::vector<std::byte>(bytes)};
}

Array array_of(ElementType type, ArrayShape shape, std::string_view bytes) {
  if (const Widest needed = bytes_needed(type, shape); needed != bytes.size()) {
    throw InputError(fmt::format("holds {} bytes of data, but {} of shape {} takes {:.0f}",
                                 bytes.size(), numpy_name(type), shape_text(shape), needed));
  }
  const auto data = std::as_bytes(std::span(bytes));
  return {type, std::move(shape), {data.begin(), data.end()}};
}

void reverse_byte_order(Array& array) {
  const auto size = static_cast<std::ptrdiff_t>(size_of(array.type));
  for (auto element = array.bytes.begin(); element != array.bytes.end(); element += size) {
    std::reverse(element, element + size);
  }
}

Array converted(Array array, ElementType type) {
  if (array.type == type) {
    return array;
  }
  Array result = zeroed_array(type, array.shape);
  with_element_type(array.type, [&]<class From>(From) {
    const std::span<const From> from = array.elements<From>();
    const std::size_t lost = with_element_type(
        type, [&]<class To>(To) { return convert_elements(from, result.elements<To>()); });
    if (lost < from.size()) {
      throw InputError(fmt::format("holds {}, and its element [{}] is {}, which {} cannot hold",
                                   numpy_name(array.type),
                                   fmt::join(index_of(lost, array.shape), ", "),
                                   static_cast<double>(from[lost]), numpy_name(type)));
    }
  });
  return result;
}

std::string numpy_name(ElementType type) {
  const char* kind = with_element_type(type, []<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      return std::is_signed_v<T> ? "int" : "uint";
    } else {
      return "float";
    }
  });
  return fmt::format("{}{}", kind, 8 * size_of(type));
}

std::string shape_text(const ArrayShape& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

}  // namespace portune
