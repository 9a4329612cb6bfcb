#include "worker/executor/device_buffers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/error.hpp"
#include "worker/executor/comparison.hpp"
#include "worker/slices.hpp"

namespace portune::worker {
namespace {

/// An ordinary number, since adding to a NaN or to a huge value would leave no trace. It differs
/// between buffers, so that copying one guard zone to another shows too.
double guard_value(BufferId id) { return 37.3125 + static_cast<double>(id % 80); }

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
    : m_device(device), m_declaration(declaration), m_part(part) {
  for (BufferId id = 0; id < declaration.buffers.size(); ++id) {
    const std::size_t bytes = held_bytes(id) + 2 * guard_bytes;
    m_slots.push_back({.buffer = declaration.buffers[id],
                       .copy = device.allocate(bytes, guard_bytes),
                       .live = device.allocate(bytes, guard_bytes)});
    m_live.push_back(m_slots.back().live.get());
  }
}

Range DeviceBuffers::held(BufferId id) const {
  return held_slices(m_declaration.buffers.at(id), m_declaration.extent, m_part);
}

void DeviceBuffers::set_initial(BufferId id, std::span<const std::byte> whole, bool overwritten) {
  Slot& slot = m_slots[id];
  const ElementType type = slot.buffer.type;
  const auto contents =
      whole.subspan(bytes_of(slot.buffer, m_declaration.extent, held(id).begin), held_bytes(id));
  Bytes guard(guard_bytes);
  fill_bits(type, guard, bits_of(type, guard_value(id)));

  slot.image.reserve(contents.size() + 2 * guard_bytes);
  slot.image.assign(guard.begin(), guard.end());
  slot.image.insert(slot.image.end(), contents.begin(), contents.end());
  slot.image.insert(slot.image.end(), guard.begin(), guard.end());
  slot.overwritten = overwritten;
  m_device.write(*slot.copy, 0, slot.image);
  m_device.copy(*slot.copy, *slot.live);
}

Elements DeviceBuffers::initial(BufferId id) const {
  const Slot& slot = m_slots[id];
  return {slot.buffer.type, std::span(slot.image).subspan(guard_bytes, held_bytes(id))};
}

void DeviceBuffers::restore(Restore which) {
  for (BufferId id = 0; id < m_slots.size(); ++id) {
    Slot& slot = m_slots[id];
    m_live[id] = slot.live.get();
    const bool writable = slot.buffer.access != Access::read_only;
    if (writable && (which == Restore::writable || !slot.overwritten)) {
      m_device.copy(*slot.copy, *slot.live);
    }
  }
}

void DeviceBuffers::exchange(BufferId first, BufferId second) {
  const Buffer& one = m_declaration.buffers.at(first);
  const Buffer& other = m_declaration.buffers.at(second);
  if (one.access == Access::read_only || other.access == Access::read_only ||
      one.type != other.type || one.length != other.length ||
      one.distribution != other.distribution || one.halo != other.halo) {
    throw std::invalid_argument(fmt::format(
        "'{}' and '{}' cannot be swapped: both must be writable and alike", one.name, other.name));
  }
  std::swap(m_live[first], m_live[second]);
}

Milliseconds DeviceBuffers::read(BufferId id, std::size_t offset,
                                 std::span<std::byte> destination) {
  require_within(id, offset, destination.size());
  return destination.empty() ? Milliseconds()
                             : m_device.read(*m_live[id], guard_bytes + offset, destination);
}

Milliseconds DeviceBuffers::write(BufferId id, std::size_t offset,
                                  std::span<const std::byte> source) {
  require_within(id, offset, source.size());
  return source.empty() ? Milliseconds()
                        : m_device.write(*m_live[id], guard_bytes + offset, source);
}

Bytes DeviceBuffers::read_all(BufferId id) {
  Bytes contents(held_bytes(id));
  read(id, 0, contents);
  return contents;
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

std::optional<std::string> DeviceBuffers::find_trespass() {
  if (m_device.agree(protected_stretches())) {
    return std::nullopt;
  }
  for (const Slot& slot : m_slots) {
    Bytes now(slot.image.size());
    m_device.read(*slot.live, 0, now);
    if (slot.buffer.access != Access::read_only) {
      std::copy(slot.image.begin() + guard_bytes, slot.image.end() - guard_bytes,
                now.begin() + guard_bytes);
    }
    const auto changed = std::ranges::mismatch(now, slot.image).in1;
    if (changed == now.end()) {
      continue;
    }
    const auto width = static_cast<std::ptrdiff_t>(size_of(slot.buffer.type));
    const std::ptrdiff_t guard = std::ptrdiff_t{guard_bytes} / width;
    const std::ptrdiff_t length = std::ssize(now) / width - 2 * guard;
    const std::ptrdiff_t index = (changed - now.begin()) / width - guard;
    if (index < 0 || index >= length) {
      return fmt::format("wrote outside a buffer, at {}[{}]; it has {} elements", slot.buffer.name,
                         index, length);
    }
    return fmt::format(
        "changed a read-only input: {}[{}] became {}", slot.buffer.name, index,
        Elements(slot.buffer.type, now).text(static_cast<std::size_t>(index + guard)));
  }
  return "wrote far outside its buffers";
}

bool DeviceBuffers::copies_are_intact() {
  return std::ranges::all_of(m_slots, [this](const Slot& slot) {
    Bytes now(slot.image.size());
    m_device.read(*slot.copy, 0, now);
    return now == slot.image;
  });
}

std::size_t DeviceBuffers::held_bytes(BufferId id) const {
  return bytes_of(m_declaration.buffers.at(id), m_declaration.extent, held(id).size());
}

void DeviceBuffers::require_within(BufferId id, std::size_t offset, std::size_t bytes) const {
  if (offset > held_bytes(id) || bytes > held_bytes(id) - offset) {
    throw std::out_of_range(fmt::format("{} bytes at offset {} lie outside '{}'", bytes, offset,
                                        m_declaration.buffers[id].name));
  }
}

}  // namespace portune::worker
