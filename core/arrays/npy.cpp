#include "core/arrays/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "core/element.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace portune {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
/// NumPy's own limit.
constexpr std::size_t most_npy_dimensions = 64;

constexpr std::array<std::pair<std::string_view, ElementType>, 12> npy_types{{
    {"i1", ElementType::int8},
    {"u1", ElementType::uint8},
    {"i2", ElementType::int16},
    {"u2", ElementType::uint16},
    {"i4", ElementType::int32},
    {"u4", ElementType::uint32},
    {"i8", ElementType::int64},
    {"u8", ElementType::uint64},
    {"f2", ElementType::float16},
    {"f4", ElementType::float32},
    {"f8", ElementType::float64},
    {"b1", ElementType::uint8},
}};

struct NpyHeader {
  std::optional<ElementType> type;
  bool is_big_endian = false;
  std::optional<bool> is_fortran_order;
  std::optional<ArrayShape> shape;
};

/// Reads Python such as `{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }`.
class NpyHeaderReader {
 public:
  explicit NpyHeaderReader(std::string_view text) : m_rest(text) {}

  NpyHeader read() {
    read_items("{", "}", [this] { read_entry(); });
    if (!m_header.type || !m_header.is_fortran_order || !m_header.shape) {
      refuse("'descr', 'fortran_order' and 'shape'");
    }
    return m_header;
  }

 private:
  [[noreturn]] static void refuse(std::string_view expected) {
    throw InputError(fmt::format("its header is damaged: expected {}", expected));
  }

  bool accept(std::string_view token) {
    m_rest.remove_prefix(std::min(m_rest.find_first_not_of(" \t\r\n"), m_rest.size()));
    const bool found = m_rest.starts_with(token);
    m_rest.remove_prefix(found ? token.size() : 0);
    return found;
  }

  void expect(std::string_view token) {
    if (!accept(token)) {
      refuse(fmt::format("'{}'", token));
    }
  }

  void read_items(std::string_view open, std::string_view close, const auto& read_item) {
    expect(open);
    while (!accept(close)) {
      read_item();
      if (!accept(",")) {
        expect(close);
        return;
      }
    }
  }

  std::string_view take(std::size_t length) {
    const std::string_view taken = m_rest.substr(0, length);
    m_rest.remove_prefix(taken.size());
    return taken;
  }

  std::string_view read_string() {
    for (const std::string_view quote : {"'", "\""}) {
      if (accept(quote)) {
        const std::string_view text = take(m_rest.find(quote));
        expect(quote);
        return text;
      }
    }
    refuse("a string");
  }

  void read_entry() {
    const std::string_view key = read_string();
    expect(":");
    if (key == "descr") {
      read_type();
    } else if (key == "fortran_order") {
      m_header.is_fortran_order = accept("True");
      if (!*m_header.is_fortran_order) {
        expect("False");
      }
    } else if (key == "shape") {
      ArrayShape& shape = m_header.shape.emplace();
      read_items("(", ")", [&] { read_side(shape); });
    } else {
      refuse("only 'descr', 'fortran_order' and 'shape'");
    }
  }

  void read_type() {
    if (accept("[")) {
      throw InputError("holds records; save one field as a plain array");
    }
    const std::string_view written = read_string();
    const std::string_view code = written.substr(written.find_first_of("<>|=") == 0 ? 1 : 0);
    const auto* const known =
        std::ranges::find(npy_types, code, [](const auto& entry) { return entry.first; });
    if (known == npy_types.end()) {
      throw InputError(fmt::format(
          "holds the type '{:.20}', which is not a boolean, an integer or a real of up to 64 bits",
          written));
    }
    m_header.type = known->second;
    m_header.is_big_endian = written.starts_with('>');
  }

  void read_side(ArrayShape& shape) {
    const auto side = parse_number<std::int64_t>(take(m_rest.find_first_not_of("0123456789")));
    if (!side || shape.size() == most_npy_dimensions) {
      refuse(fmt::format("a shape of at most {} whole numbers", most_npy_dimensions));
    }
    // Python 2 wrote its long integers so.
    accept("L");
    shape.push_back(*side);
  }

  std::string_view m_rest;
  NpyHeader m_header;
};

/// The header's text, and the data after it.
std::pair<std::string_view, std::string_view> npy_sections(std::string_view contents) {
  const auto take = [&](std::size_t length) {
    if (contents.size() < length) {
      throw InputError("ends within its header");
    }
    return std::exchange(contents, contents.substr(length)).substr(0, length);
  };
  take(npy_magic.size());
  const int version = static_cast<unsigned char>(take(2).front());
  if (version < 1 || version > 3) {
    throw InputError(fmt::format("has the format version {}; 1 to 3 can be read", version));
  }
  const std::string_view length_bytes = take(version == 1 ? 2 : 4);
  std::uint32_t length = 0;
  std::memcpy(&length, length_bytes.data(), length_bytes.size());
  const std::string_view header = take(length);
  return {header, contents};
}

Array in_c_order(const Array& fortran) {
  const ArrayShape& shape = fortran.shape;
  Array array = zeroed_array(fortran.type, shape);
  const std::size_t size = size_of(array.type);
  for (std::size_t from = 0; from < array.length(); ++from) {
    std::size_t rest = from;
    std::size_t to = 0;
    for (const std::int64_t signed_side : shape) {
      const auto side = static_cast<std::size_t>(signed_side);
      to = to * side + rest % side;
      rest /= side;
    }
    std::memcpy(&array.bytes[to * size], &fortran.bytes[from * size], size);
  }
  return array;
}

}  // namespace

bool is_npy(std::string_view contents) { return contents.starts_with(npy_magic); }

Array read_npy(std::string_view contents) {
  if (!is_npy(contents)) {
    throw InputError(contents.starts_with("PK")
                         ? "is an archive, as numpy.savez writes; use numpy.save"
                         : "does not begin as a .npy file does");
  }
  const auto [text, data] = npy_sections(contents);
  const NpyHeader header = NpyHeaderReader(text).read();
  Array array = array_of(header.type.value(), header.shape.value(), data);
  if (header.is_big_endian) {
    reverse_byte_order(array);
  }
  return header.is_fortran_order.value() ? in_c_order(array) : std::move(array);
}

std::string npy_header(ElementType type, const ArrayShape& shape) {
  constexpr std::size_t alignment = 64;
  const auto* const known =
      std::ranges::find(npy_types, type, [](const auto& entry) { return entry.second; });
  std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}",
                                 size_of(type) == 1 ? '|' : '<', known->first, shape_text(shape));
  // The version and the length take four bytes.
  text.append(alignment - 1 - (npy_magic.size() + 4 + text.size()) % alignment, ' ') += '\n';
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

}  // namespace portune
