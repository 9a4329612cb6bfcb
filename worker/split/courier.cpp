#include "worker/split/courier.hpp"

#include <algorithm>
#include <span>
#include <tuple>

#include "core/support/wire.hpp"

namespace portune::worker::splitting {
namespace {

/// Follows the mark.
struct Label {
  std::uint64_t serial = 0;
  std::size_t from = 0;
  std::size_t to = 0;

  static auto fields(auto& self) { return std::tie(self.serial, self.from, self.to); }
};

constexpr std::size_t wrapping_bytes = parcel_mark.size() + sizeof(Label);
/// Over TCP, Open MPI sends up to 64 KiB without first asking the recipient, who may be computing.
constexpr std::size_t largest_contents = std::size_t{63} << 10U;
/// The transport looks at each of them whenever it is polled.
constexpr std::size_t most_sending = 256;

}  // namespace

Courier::Courier(const Switchboard& board, const Muster& muster)
    : m_board(board), m_serial(muster.serial) {
  for (const Berth& berth : muster.berths) {
    for (std::size_t other = 0; other < board.parts(); ++other) {
      if (!board.is_local(other)) {
        m_outlets.push_back(
            {berth.part, other, muster.ranks[other], board.ring(berth.part, other)});
        m_inlets.emplace(std::pair(other, berth.part),
                         Inlet{berth.part, board.ring(other, berth.part)});
      }
    }
  }
}

std::vector<Parcel> Courier::take_parcels() {
  std::vector<Parcel> parcels;
  for (Outlet& outlet : m_outlets) {
    // One at a time, so that it is on its way while the next is packed.
    if (can_take_from(outlet)) {
      auto bytes = std::make_shared<std::string>(parcel_mark);
      wire::Writer(*bytes).put(Label{m_serial, outlet.from, outlet.to});
      bytes->resize(wrapping_bytes + std::min(outlet.ring.size(), largest_contents));
      outlet.ring.take(std::as_writable_bytes(std::span(*bytes)).subspan(wrapping_bytes));
      m_board.seat(outlet.from).wake();
      m_sending.emplace_back(bytes);
      parcels.push_back({outlet.rank, std::move(bytes)});
    }
  }
  for (auto& [route, inlet] : m_inlets) {
    hand_on(inlet);
  }
  return parcels;
}

void Courier::deliver(std::string&& parcel) {
  const auto label =
      wire::Reader(std::string_view(parcel).substr(parcel_mark.size())).take<Label>();
  if (label.serial == m_serial) {
    Inlet& inlet = m_inlets.at({label.from, label.to});
    inlet.backlog.push_back(std::move(parcel));
    hand_on(inlet);
  }
}

bool Courier::has_work() const {
  return std::ranges::any_of(m_outlets, [this](const Outlet& out) { return can_take_from(out); }) ||
         std::ranges::any_of(m_inlets, [](const auto& inlet) {
           return !inlet.second.backlog.empty() && !inlet.second.ring.is_full();
         });
}

bool Courier::is_sending() {
  std::erase_if(m_sending, [](const auto& parcel) { return parcel.expired(); });
  return !m_sending.empty();
}

bool Courier::can_take_from(const Outlet& outlet) const {
  return outlet.ring.size() > 0 && m_sending.size() < most_sending;
}

void Courier::hand_on(Inlet& inlet) {
  while (!inlet.backlog.empty() && !inlet.ring.is_full()) {
    const auto contents = std::as_bytes(std::span(inlet.backlog.front())).subspan(wrapping_bytes);
    inlet.offset += inlet.ring.put(contents.subspan(inlet.offset));
    if (inlet.offset == contents.size()) {
      inlet.backlog.pop_front();
      inlet.offset = 0;
    }
    m_board.seat(inlet.to).wake();
  }
}

}  // namespace portune::worker::splitting
