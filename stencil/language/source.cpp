#include "stencil/language/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace portune::stencil {
namespace {

/// Of a long line, a message shows this many bytes on either side of the place.
constexpr std::size_t shown_context = 100;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U; }

std::string_view line_of(std::string_view text, int number) {
  for (; number > 1 && !text.empty(); --number) {
    text.remove_prefix(text.find('\n') + 1);
  }
  return text.substr(0, text.find('\n'));
}

}  // namespace

Source::Source(std::string path, std::string_view text) : m_path(std::move(path)) {
  if (constexpr std::string_view mark = "\xef\xbb\xbf"; text.starts_with(mark)) {
    text.remove_prefix(mark.size());
  }
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) != "\r\n") {
      m_text += text[i] == '\r' ? '\n' : text[i];
    }
  }
  if (!m_text.ends_with('\n')) {
    m_text += '\n';
  }
}

std::string Source::message(Place place, std::string_view cause) const {
  const std::string_view line = line_of(m_text, place.line);
  const std::size_t column = std::min(static_cast<std::size_t>(place.column - 1), line.size());
  std::size_t begin = column - std::min(column, shown_context);
  std::size_t end = std::min(column + shown_context, line.size());
  while (begin < column && continues_character(line[begin])) {
    ++begin;
  }
  while (end > column && end < line.size() && continues_character(line[end])) {
    --end;
  }
  std::string shown;
  std::string indent;
  for (std::size_t i = begin; i < end; ++i) {
    const bool tab = line[i] == '\t';
    const bool control = static_cast<unsigned char>(line[i]) < ' ' || line[i] == '\x7f';
    shown += control && !tab ? '?' : line[i];
    if (i < column && !continues_character(line[i])) {
      indent += tab ? '\t' : ' ';
    }
  }
  return fmt::format("{}:{}:{}: {}\n  {}\n  {}^", m_path, place.line, place.column, cause, shown,
                     indent);
}

void Source::refuse(Place place, std::string_view cause) const {
  throw InputError(message(place, cause));
}

}  // namespace portune::stencil
