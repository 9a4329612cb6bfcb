// A stencil's text, and messages that point into it.
#pragma once

#include <string>
#include <string_view>

namespace portune::stencil {

/// Both count from 1; the column counts bytes.
struct Place {
  int line = 1;
  int column = 1;

  bool operator==(const Place&) const = default;
};

class Source {
 public:
  Source() = default;
  /// Drops a byte-order mark and makes every line end in a line feed.
  Source(std::string path, std::string_view text);

  [[nodiscard]] const std::string& path() const { return m_path; }
  [[nodiscard]] const std::string& text() const { return m_text; }

  /// "path:line:column: cause", then the line, then a caret under the place.
  [[nodiscard]] std::string message(Place place, std::string_view cause) const;
  /// Throws that message as an InputError.
  [[noreturn]] void refuse(Place place, std::string_view cause) const;

 private:
  std::string m_path;
  std::string m_text;
};

}  // namespace portune::stencil
