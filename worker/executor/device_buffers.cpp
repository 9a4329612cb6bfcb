#include "worker/executor/device_buffers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "worker/executor/comparison.hpp"
#include "worker/executor/slices.hpp"

namespace portune::worker {
namespace {

std::string mebibytes(double bytes) { return fmt::format("{:.0f} MiB", bytes / (1U << 20U)); }

}  // namespace

void require_room(const Declaration& declaration, const DeviceInfo& device) {
  double needed = 0;
  for (const Buffer& buffer : declaration.buffers) {
    const double bytes =
        static_cast<double>(buffer.length) * static_cast<double>(size_of(buffer.type)) +
        2 * guard_bytes;
    if (bytes > static_cast<double>(device.limits.allocation_bytes)) {
      throw InputError(fmt::format("'{}' needs {}, and the device allocates at most {} at once",
                                   buffer.name, mebibytes(bytes),
                                   mebibytes(static_cast<double>(device.limits.allocation_bytes))));
    }
    // The live buffer, its initial contents and an output's expected ones. The host keeps the
    // last two as well, which on a CPU is the same memory.
    const int copies = buffer.access == Access::read_only ? 1 : 2;
    needed += bytes * (1 + copies * (device.is_cpu() ? 2 : 1));
  }
  if (needed > static_cast<double>(device.limits.memory_bytes)) {
    throw InputError(
        fmt::format("the buffers and their copies for checking need {}, and the device has {}",
                    mebibytes(needed), mebibytes(static_cast<double>(device.limits.memory_bytes))));
  }
}

DeviceBuffers::DeviceBuffers(Device& device, const Declaration& declaration, Range part)
    : HeldBuffers(device, declaration, part) {
  for (BufferId id = 0; id < declaration.buffers.size(); ++id) {
    const std::size_t bytes = held_bytes(id) + 2 * guard_bytes;
    m_slots.push_back({.buffer = declaration.buffers[id],
                       .copy = device.allocate(bytes, guard_bytes),
                       .live = device.allocate(bytes, guard_bytes)});
    set_live(id, *m_slots.back().live);
  }
}

void DeviceBuffers::set_initial(BufferId id, std::span<const std::byte> whole, bool overwritten) {
  Slot& slot = m_slots[id];
  const auto contents =
      whole.subspan(bytes_of(slot.buffer, declaration().extent, held(id).begin), held_bytes(id));
  const Bytes guard = guard_zone(id, slot.buffer.type);

  slot.image.reserve(contents.size() + 2 * guard_bytes);
  slot.image.assign(guard.begin(), guard.end());
  slot.image.insert(slot.image.end(), contents.begin(), contents.end());
  slot.image.insert(slot.image.end(), guard.begin(), guard.end());
  slot.overwritten = overwritten;
  device().write(*slot.copy, 0, slot.image);
  device().copy(*slot.copy, *slot.live);
}

Elements DeviceBuffers::initial(BufferId id) const {
  const Slot& slot = m_slots[id];
  return {slot.buffer.type, std::span(slot.image).subspan(guard_bytes, held_bytes(id))};
}

void DeviceBuffers::restore(Restore which) {
  for (BufferId id = 0; id < m_slots.size(); ++id) {
    Slot& slot = m_slots[id];
    set_live(id, *slot.live);
    const bool writable = slot.buffer.access != Access::read_only;
    if (writable && (which == Restore::writable || !slot.overwritten)) {
      device().copy(*slot.copy, *slot.live);
    }
  }
}

Milliseconds DeviceBuffers::time_transfers() {
  Milliseconds total{};
  for (BufferId id = 0; id < m_slots.size(); ++id) {
    const Buffer& buffer = m_slots[id].buffer;
    if (buffer.access != Access::write_only) {
      total += write(id, 0, initial(id).bytes());
    }
    if (is_checked_output(buffer)) {
      Bytes contents(held_bytes(id));
      total += read(id, 0, contents);
    }
  }
  return total;
}

std::vector<Agreement> DeviceBuffers::protected_stretches() const {
  std::vector<Agreement> stretches;
  for (const Slot& slot : m_slots) {
    const auto protect = [&](std::size_t offset, std::size_t bytes) {
      stretches.push_back({slot.live.get(), slot.copy.get(), offset, bytes});
    };
    if (slot.buffer.access == Access::read_only) {
      protect(0, slot.image.size());
    } else {
      protect(0, guard_bytes);
      protect(slot.image.size() - guard_bytes, guard_bytes);
    }
  }
  return stretches;
}

std::optional<Flaw> DeviceBuffers::find_trespass() {
  if (device().agree(protected_stretches())) {
    return std::nullopt;
  }
  for (BufferId id = 0; id < m_slots.size(); ++id) {
    const Slot& slot = m_slots[id];
    Bytes now(slot.image.size());
    device().read(*slot.live, 0, now);
    if (slot.buffer.access != Access::read_only) {
      std::copy(slot.image.begin() + guard_bytes, slot.image.end() - guard_bytes,
                now.begin() + guard_bytes);
    }
    if (auto trespass = describe_trespass(slot.buffer, now, slot.image)) {
      return Flaw{std::move(*trespass), id};
    }
  }
  return Flaw{"wrote far outside its buffers"};
}

bool DeviceBuffers::copies_are_intact() {
  return std::ranges::all_of(m_slots, [this](const Slot& slot) {
    Bytes now(slot.image.size());
    device().read(*slot.copy, 0, now);
    return now == slot.image;
  });
}

}  // namespace portune::worker
