#include "store/hdf5/library.hpp"

namespace portune::store::hdf5 {
namespace {

constexpr char escape_byte = '\x10';

void append_escaped(std::string& stored, char byte) {
  if (byte == '\0' || byte == escape_byte) {
    stored += escape_byte;
  }
  stored += byte == '\0' ? '0' : byte;
}

char unescaped(char code) {
  switch (code) {
    case '0':
      return '\0';
    case 'n':
      return '\n';
    default:
      return code;
  }
}

}  // namespace

void throw_library_error(std::string_view subject) {
  // The library's outer frames only say that something below them failed.
  const H5E_walk2_t keep_innermost = [](unsigned depth, const H5E_error2_t* frame, void* text) {
    if (depth == 0 && frame->desc != nullptr) {
      *static_cast<std::string*>(text) = frame->desc;
    }
    return herr_t{0};
  };
  std::string cause = "the HDF5 library failed";
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
  throw Error(subject.empty() ? cause : std::string(subject) + ": " + cause);
}

Handle text_type(std::size_t width) {
  Handle type = own(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type.id(), width));
  check(H5Tset_cset(type.id(), H5T_CSET_UTF8));
  check(H5Tset_strpad(type.id(), H5T_STR_NULLPAD));
  return type;
}

bool is_text_type(const Handle& type) {
  return H5Tget_class(type.id()) == H5T_STRING && H5Tis_variable_str(type.id()) == 0;
}

std::string escape(std::string_view text) {
  std::string stored;
  for (const char byte : text) {
    append_escaped(stored, byte);
  }
  return stored;
}

void append_escaped_line(std::string& lines, std::string_view text) {
  for (const char byte : text) {
    if (byte == '\n') {
      lines += {escape_byte, 'n'};
    } else {
      append_escaped(lines, byte);
    }
  }
  lines += '\n';
}

std::string unescape(std::string_view stored) {
  stored = stored.substr(0, stored.find('\0'));
  std::string text;
  for (std::size_t mark = stored.find(escape_byte);
       mark != std::string_view::npos && mark + 1 < stored.size();
       mark = stored.find(escape_byte)) {
    text += stored.substr(0, mark);
    text += unescaped(stored[mark + 1]);
    stored.remove_prefix(mark + 2);
  }
  text += stored;
  return text;
}

}  // namespace portune::store::hdf5
