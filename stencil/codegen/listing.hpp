// The lines of one function, with the scopes and the masks that are open.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "stencil/codegen/expression_writer.hpp"

namespace portune::stencil::codegen {

class Listing {
 public:
  struct Mask {
    Region region;
    /// Empty if the region has none of its own.
    std::string name;
  };

  explicit Listing(Draft& draft) : m_draft(draft) {}

  void line(std::string_view text);
  /// Each writes a line, and opens or closes a scope. An empty tail makes no line.
  void open(std::string_view head);
  void close(std::string_view tail = "}");

  void within(Mask mask, const std::function<void()>& write);
  /// Those of `lanes` that are at work.
  [[nodiscard]] Code at_work(const Code& lanes) const;
  [[nodiscard]] std::string declare_mask(std::string_view wanted, const Code& lanes);
  /// Takes the lanes at work out of every mask up to that of the innermost region of either kind.
  void leave(Region region, Region other, std::string_view jump);

  [[nodiscard]] const std::string& text() const { return m_text; }

 private:
  Draft& m_draft;
  std::vector<Mask> m_masks;
  std::string m_text;
  int m_depth = 1;
};

}  // namespace portune::stencil::codegen
