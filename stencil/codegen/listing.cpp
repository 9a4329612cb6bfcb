#include "stencil/codegen/listing.hpp"

#include <fmt/core.h>

namespace portune::stencil::codegen {

void Listing::line(std::string_view text) {
  m_text += fmt::format("{:{}}{}\n", "", 2 * m_depth, text);
}

void Listing::open(std::string_view head) {
  line(head);
  ++m_depth;
  m_draft.names.open_scope();
}

void Listing::close(std::string_view tail) {
  m_draft.names.close_scope();
  --m_depth;
  if (!tail.empty()) {
    line(tail);
  }
}

void Listing::within(Mask mask, const std::function<void()>& write) {
  const std::string outer = m_draft.mask;
  m_draft.mask = mask.name.empty() ? outer : mask.name;
  m_masks.push_back(std::move(mask));
  write();
  m_masks.pop_back();
  m_draft.mask = outer;
}

Code Listing::at_work(const Code& lanes) const {
  return m_draft.mask.empty() ? lanes : infix({m_draft.mask}, Operator::bit_and, lanes);
}

std::string Listing::declare_mask(std::string_view wanted, const Code& lanes) {
  std::string name = m_draft.names.claim_in_scope(wanted);
  line(fmt::format("intv {} = {};", name, lanes.listed()));
  return name;
}

void Listing::leave(Region region, Region other, std::string_view jump) {
  for (auto mask = m_masks.rbegin();; ++mask) {
    if (!mask->name.empty() && mask->name != m_draft.mask) {
      line(fmt::format("{} &= ~{};", mask->name, m_draft.mask));
    }
    if (mask->region == region || mask->region == other) {
      break;
    }
  }
  line(fmt::format("{} = 0;  // {}", m_draft.mask, jump));
}

}  // namespace portune::stencil::codegen
