#include "worker/executor/held_buffers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "worker/executor/slices.hpp"

namespace portune::worker {

// An ordinary number, since adding to a NaN or to a huge value would leave no trace. It differs
// between buffers, so that copying one guard zone to another shows too.
Bytes guard_zone(BufferId id, ElementType type) {
  Bytes guard(guard_bytes);
  fill_bits(type, guard, bits_of(type, 37.3125 + static_cast<double>(id % 80)));
  return guard;
}

std::optional<std::string> describe_trespass(const Buffer& buffer, const Bytes& now,
                                             const Bytes& image) {
  const auto changed = std::ranges::mismatch(now, image).in1;
  if (changed == now.end()) {
    return std::nullopt;
  }
  const auto width = static_cast<std::ptrdiff_t>(size_of(buffer.type));
  const std::ptrdiff_t guard = std::ptrdiff_t{guard_bytes} / width;
  const std::ptrdiff_t length = std::ssize(now) / width - 2 * guard;
  const std::ptrdiff_t index = (changed - now.begin()) / width - guard;
  if (index < 0 || index >= length) {
    return fmt::format("wrote outside a buffer, at {}[{}]; it has {} elements", buffer.name, index,
                       length);
  }
  return fmt::format("changed a read-only input: {}[{}] became {}", buffer.name, index,
                     Elements(buffer.type, now).text(static_cast<std::size_t>(index + guard)));
}

Range HeldBuffers::held(BufferId id) const {
  return held_slices(m_declaration.buffers.at(id), m_declaration.extent, m_part);
}

void HeldBuffers::exchange(BufferId first, BufferId second) {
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

Milliseconds HeldBuffers::read(BufferId id, std::size_t offset, std::span<std::byte> destination) {
  require_within(id, offset, destination.size());
  return destination.empty() ? Milliseconds()
                             : m_device.read(*m_live[id], guard_bytes + offset, destination);
}

Milliseconds HeldBuffers::write(BufferId id, std::size_t offset,
                                std::span<const std::byte> source) {
  require_within(id, offset, source.size());
  return source.empty() ? Milliseconds()
                        : m_device.write(*m_live[id], guard_bytes + offset, source);
}

Bytes HeldBuffers::read_all(BufferId id) {
  Bytes contents(held_bytes(id));
  read(id, 0, contents);
  return contents;
}

std::size_t HeldBuffers::held_bytes(BufferId id) const {
  return bytes_of(m_declaration.buffers.at(id), m_declaration.extent, held(id).size());
}

void HeldBuffers::require_within(BufferId id, std::size_t offset, std::size_t bytes) const {
  if (offset > held_bytes(id) || bytes > held_bytes(id) - offset) {
    throw std::out_of_range(fmt::format("{} bytes at offset {} lie outside '{}'", bytes, offset,
                                        m_declaration.buffers[id].name));
  }
}

}  // namespace portune::worker
