// Keeps a recursion over a user's text within its limit.
#pragma once

#include <string>
#include <string_view>

#include "stencil/language/source.hpp"

namespace portune::stencil {

/// Counts one more level for as long as it lives, and refuses a level past `limit`.
class Deeper {
 public:
  Deeper(int& level, int limit, const Source& source, Place place) : m_level(level) {
    check(level + 1, limit, source, place);
    ++m_level;
  }
  Deeper(const Deeper&) = delete;
  Deeper& operator=(const Deeper&) = delete;
  ~Deeper() { --m_level; }

  static void check(int level, int limit, const Source& source, Place place) {
    if (level > limit) {
      source.refuse(place, "this is nested more than " + std::to_string(limit) + " levels deep");
    }
  }

 private:
  int& m_level;
};

}  // namespace portune::stencil
