#include "core/arrays/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "core/support/text.hpp"
#include "core/workload/element.hpp"

namespace portune {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
/// NumPy's own limit.
constexpr std::size_t most_npy_dimensions = 64;
constexpr std::size_t most_npy_item_bytes = 65536;
constexpr int most_npy_nesting = 32;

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

using NpyFields = std::vector<NpyField>;

std::size_t bytes_in(const NpyFields& fields) {
  return std::transform_reduce(fields.begin(), fields.end(), std::size_t{0}, std::plus(),
                               [](const NpyField& field) { return field.bytes; });
}

/// In floating point, since a file may claim any shape.
long double items_in(const ArrayShape& shape) {
  return std::accumulate(shape.begin(), shape.end(), 1.0L, std::multiplies<>());
}

struct NpyType {
  std::string name;
  NpyFields fields;
};

/// `written` is as "<f4".
NpyType npy_type_of(std::string_view written) {
  const std::string_view code = written.substr(written.find_first_of("<>|=") == 0 ? 1 : 0);
  const bool is_complex = code == "c8" || code == "c16";
  const std::string_view number = !is_complex ? code : code == "c8" ? "f4" : "f8";
  const auto* const known =
      std::ranges::find(npy_types, number, [](const auto& entry) { return entry.first; });
  if (known != npy_types.end()) {
    const NpyField field{known->second, size_of(known->second), written.starts_with('>')};
    return is_complex ? NpyType{fmt::format("complex{}", 16 * field.bytes), {field, field}}
                      : NpyType{code == "b1" ? "bool" : numpy_name(known->second), {field}};
  }
  if (code.starts_with('V') || code.starts_with('S')) {
    const std::size_t bytes = parse_number<std::size_t>(code.substr(1)).value_or(0);
    if (bytes > 0 && bytes <= most_npy_item_bytes) {
      return {std::string(code), {NpyField{.bytes = bytes}}};
    }
  }
  throw InputError(fmt::format(
      "holds the type '{:.20}', which is not a boolean, an integer or a real of up to 64 bits",
      written));
}

struct NpyHeader {
  std::optional<NpyType> type;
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

  bool comes(std::string_view token) {
    m_rest.remove_prefix(std::min(m_rest.find_first_not_of(" \t\r\n"), m_rest.size()));
    return m_rest.starts_with(token);
  }

  bool accept(std::string_view token) {
    const bool found = comes(token);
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
      m_header.type = read_type(0);
    } else if (key == "fortran_order") {
      m_header.is_fortran_order = accept("True");
      if (!*m_header.is_fortran_order) {
        expect("False");
      }
    } else if (key == "shape") {
      m_header.shape = read_shape();
    } else {
      refuse("only 'descr', 'fortran_order' and 'shape'");
    }
  }

  NpyType read_type(int depth) {
    if (!comes("[")) {
      return npy_type_of(read_string());
    }
    NpyType record{.name = "records"};
    if (depth < most_npy_nesting) {
      read_items("[", "]", [&] { read_member(record.fields, depth + 1); });
    }
    if (record.fields.empty()) {
      refuse(fmt::format("records with fields, nested at most {} deep", most_npy_nesting));
    }
    return record;
  }

  /// `('x', '<f4')`, or `('x', '<f4', (3,))` for an array. A pair in the name's place adds a title.
  void read_member(NpyFields& record, int depth) {
    expect("(");
    if (comes("(")) {
      read_items("(", ")", [this] { read_string(); });
    } else {
      read_string();
    }
    expect(",");
    const NpyFields member = read_type(depth).fields;
    const long double count = accept(",") && comes("(") ? items_in(read_shape()) : 1;
    expect(")");
    if (count * bytes_in(member) + bytes_in(record) > most_npy_item_bytes) {
      throw InputError(fmt::format("its records pass the limit of {} bytes", most_npy_item_bytes));
    }
    for (int i = 0; i < count; ++i) {
      record.insert(record.end(), member.begin(), member.end());
    }
  }

  ArrayShape read_shape() {
    ArrayShape shape;
    read_items("(", ")", [&] { read_side(shape); });
    return shape;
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

void copy_in_c_order(const NpyView& fortran, std::span<std::byte> target) {
  const std::size_t size = fortran.item_bytes();
  for (std::size_t from = 0; from < target.size() / size; ++from) {
    std::size_t rest = from;
    std::size_t to = 0;
    for (const std::int64_t signed_side : fortran.shape) {
      const auto side = static_cast<std::size_t>(signed_side);
      to = to * side + rest % side;
      rest /= side;
    }
    std::memcpy(&target[to * size], &fortran.data[from * size], size);
  }
}

void make_little_endian(const NpyFields& fields, std::span<std::byte> items) {
  while (!items.empty()) {
    for (const NpyField& field : fields) {
      if (field.is_big_endian) {
        std::ranges::reverse(items.first(field.bytes));
      }
      items = items.subspan(field.bytes);
    }
  }
}

}  // namespace

bool is_npy(std::string_view contents) { return contents.starts_with(npy_magic); }

std::size_t NpyView::item_bytes() const { return bytes_in(fields); }

std::optional<ElementType> NpyView::number_type() const {
  const std::optional<ElementType> first = fields.front().type;
  return std::ranges::all_of(fields, [&](const NpyField& field) { return field.type == first; })
             ? first
             : std::nullopt;
}

void NpyView::copy_to(std::span<std::byte> target) const {
  if (is_fortran_order) {
    copy_in_c_order(*this, target);
  } else {
    std::ranges::copy(std::as_bytes(std::span(data)), target.begin());
  }
  if (std::ranges::any_of(fields, &NpyField::is_big_endian)) {
    make_little_endian(fields, target);
  }
}

NpyView view_npy(std::string_view contents) {
  if (!is_npy(contents)) {
    throw InputError(contents.starts_with("PK")
                         ? "is an archive, as numpy.savez writes; use numpy.save"
                         : "does not begin as a .npy file does");
  }
  const auto [text, data] = npy_sections(contents);
  const NpyHeader header = NpyHeaderReader(text).read();
  NpyView view{header.type.value().name, header.type.value().fields, header.shape.value(),
               header.is_fortran_order.value(), data};
  if (const long double needed = items_in(view.shape) * view.item_bytes(); needed != data.size()) {
    throw InputError(fmt::format("holds {} bytes of data, but {} of shape {} takes {:.0f}",
                                 data.size(), view.type_name, shape_text(view.shape), needed));
  }
  return view;
}

Array read_npy(std::string_view contents) {
  const NpyView view = view_npy(contents);
  if (view.fields.size() > 1 || !view.number_type()) {
    throw InputError(fmt::format("holds {}; save one part as a plain array", view.type_name));
  }
  Array array = zeroed_array(view.number_type().value(), view.shape);
  view.copy_to(array.bytes);
  return array;
}

std::string npy_header(ElementType type, const ArrayShape& shape) {
  const auto* const known =
      std::ranges::find(npy_types, type, [](const auto& entry) { return entry.second; });
  return npy_header(fmt::format("'{}{}'", size_of(type) == 1 ? '|' : '<', known->first), shape);
}

std::string npy_header(std::string_view descr, const ArrayShape& shape) {
  constexpr std::size_t alignment = 64;
  std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", descr,
                                 shape_text(shape));
  // The version and the length take four bytes.
  text.append(alignment - 1 - (npy_magic.size() + 4 + text.size()) % alignment, ' ') += '\n';
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

}  // namespace portune
