#include "worker/simulation/plugin/traffic.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace portune::worker {
namespace {

using Kind = MemoryAccess::Kind;

/// Visits the number of each block of `bytes` that the accesses, which ascend, reach into. Returns
/// how many there are.
template <class Visit>
double for_each_block(std::span<const MemoryAccess> accesses, std::size_t bytes, Visit visit) {
  double count = 0;
  std::size_t next = 0;
  for (const MemoryAccess& access : accesses) {
    const std::size_t end = (access.address + access.bytes + bytes - 1) / bytes;
    for (next = std::max(next, access.address / bytes); next < end; ++next, ++count) {
      visit(next);
    }
  }
  return count;
}

/// A bank gives one word at a time, to any number of work-items.
double passes_for(std::span<const MemoryAccess> accesses) {
  std::array<int, notional::banks> words{};
  for_each_block(accesses, notional::bank_bytes,
                 [&](std::size_t word) { ++words[word % notional::banks]; });
  return std::ranges::max(words);
}

/// The counters of the number and of the bytes.
std::pair<Count, Count> counts_of(const MemoryAccess& access) {
  using enum Count;
  const bool loads = access.kind == Kind::load;
  switch (access.space) {
    case AddressSpace::global:
      return loads ? std::pair(global_loads, global_load_bytes)
                   : std::pair(global_stores, global_store_bytes);
    case AddressSpace::local:
      return loads ? std::pair(local_loads, local_load_bytes)
                   : std::pair(local_stores, local_store_bytes);
    case AddressSpace::constant:
      return {constant_loads, constant_load_bytes};
    case AddressSpace::private_memory:
      break;
  }
  return loads ? std::pair(private_loads, private_load_bytes)
               : std::pair(private_stores, private_store_bytes);
}

std::size_t marked(std::size_t block, Kind kind) {
  return block << 1U | (kind == Kind::load ? 0U : 1U);
}

Count sectors_of(Kind kind) {
  return kind == Kind::load ? Count::batch_load_sectors : Count::batch_store_sectors;
}

}  // namespace

void Traffic::add_instruction(std::span<const MemoryAccess> accesses, const llvm::Value* wait) {
  m_pieces.clear();
  for (MemoryAccess access : accesses) {
    count(access);
    for (const std::size_t end = access.address + access.bytes; access.address < end;
         access.address += notional::access_bytes, ++access.piece) {
      access.bytes = std::min(notional::access_bytes, end - access.address);
      m_pieces.push_back(access);
    }
  }
  const auto moment = [](const MemoryAccess& access) {
    return std::tie(access.turn, access.space, access.kind, access.piece);
  };
  std::ranges::sort(m_pieces, {}, [&](const MemoryAccess& access) {
    return std::pair(moment(access), access.address);
  });
  for (auto first = m_pieces.begin(); first != m_pieces.end();) {
    const auto end = std::find_if(first, m_pieces.end(), [&](const MemoryAccess& access) {
      return moment(access) != moment(*first);
    });
    add_together({first, end}, wait);
    first = end;
  }
}

void Traffic::end_batch() {
  m_tally[Count::batch_miss_waits] += static_cast<double>(m_misses.size());
  m_misses.clear();
  m_fetches.clear();
  m_loaded_since.merge(m_loaded);
  m_loaded.clear();
}

void Traffic::end_stage() {
  m_loaded_before.merge(m_loaded_since);
  m_loaded_since.clear();
}

void Traffic::add_copied(const MemoryAccess& access) {
  count(access);
  const auto bytes = static_cast<double>(access.bytes);
  if (access.space == AddressSpace::global) {
    m_tally[sectors_of(access.kind)] += bytes / notional::sector_bytes;
    m_tally[Count::batch_global_lines] += bytes / notional::line_bytes;
    m_tally[Count::batch_global_passes] += bytes / notional::line_bytes;
    for_each_block({&access, 1}, notional::sector_bytes,
                   [&](std::size_t sector) { touch(sector, access.kind); });
  } else {
    m_tally[Count::batch_local_passes] += bytes / (notional::banks * notional::bank_bytes);
  }
}

void Traffic::end_group() {
  for (const std::size_t sector : m_sectors) {
    auto buffer = m_buffer_bytes.upper_bound((sector >> 1U) * notional::sector_bytes);
    if (buffer != m_buffer_bytes.begin()) {
      m_uses[{(--buffer)->first, (sector & 1U) != 0}].footprint_bytes += notional::sector_bytes;
    }
  }
  m_sectors.clear();
  m_lines.clear();
  m_loaded_before.clear();
}

void Traffic::end_launch(double share) {
  for (auto& [buffer, use] : m_uses) {
    m_tally[Count::group_footprint_bytes] += use.footprint_bytes;
    use.share_bytes = share * static_cast<double>(m_buffer_bytes[buffer.first]);
  }
}

void Traffic::count(const MemoryAccess& access) {
  if (access.kind == Kind::atomic) {
    ++m_tally[access.space == AddressSpace::local ? Count::local_atomics : Count::global_atomics];
    return;
  }
  const auto [number, bytes] = counts_of(access);
  ++m_tally[number];
  m_tally[bytes] += static_cast<double>(access.bytes);
}

void Traffic::add_together(std::span<const MemoryAccess> accesses, const llvm::Value* wait) {
  switch (accesses.front().space) {
    case AddressSpace::global:
      add_global(accesses, wait);
      break;
    case AddressSpace::local:
      m_tally[Count::batch_local_passes] += passes_for(accesses);
      break;
    case AddressSpace::private_memory:
      ++m_tally[Count::batch_private_accesses];
      break;
    case AddressSpace::constant:
      break;
  }
}

void Traffic::add_global(std::span<const MemoryAccess> accesses, const llvm::Value* wait) {
  const Kind kind = accesses.front().kind;
  const Wait moment{wait, accesses.front().turn};
  m_tally[sectors_of(kind)] +=
      for_each_block(accesses, notional::sector_bytes, [&](std::size_t sector) {
        touch(sector, kind);
        if (wait == nullptr || !m_loaded.insert(sector).second) {
          return;
        }
        if (!m_loaded_before.contains(sector)) {
          m_misses.insert(moment);
        }
        const std::size_t line = sector * notional::sector_bytes / notional::line_bytes;
        if (m_fetches.emplace(moment, line).second) {
          visit(line, kind);
        }
      });
  m_tally[Count::batch_global_lines] +=
      for_each_block(accesses, notional::line_bytes, [&](std::size_t line) {
        if (kind != Kind::load) {
          visit(line, kind);
        }
      });
  m_tally[Count::batch_global_passes] += passes_for(accesses);
}

void Traffic::visit(std::size_t line, Kind kind) {
  m_tally[Count::group_line_revisits] += m_lines.insert(marked(line, kind)).second ? 0 : 1;
}

void Traffic::touch(std::size_t sector, Kind kind) { m_sectors.insert(marked(sector, kind)); }

}  // namespace portune::worker
