#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "worker/executor/held_buffers.hpp"
#include "worker/executor/host_data.hpp"
#include "worker/executor/site.hpp"
#include "worker/split/outline.hpp"

namespace portune::worker::splitting {

/// One part's slices of the buffers on its device, between guard zones. The initial contents stay
/// on the host, whole, so that any part can start from them. Copies are queued among the launches.
class PartBuffers : public HeldBuffers {
 public:
  PartBuffers(const Site& site, const Outline& outline);

  [[nodiscard]] std::span<const std::byte> initial_in(BufferId id, Range slices) const;
  [[nodiscard]] std::size_t bytes_in(BufferId id, Range slices) const;

  /// Holds what `part` needs, as a run starts with it.
  void reset(Range part);
  /// Copies the inputs in once more, as an application would.
  void load_inputs();
  /// Changes to another part in mid-run. It keeps the last one's own slices and what is read-only,
  /// and leaves the rest for the caller to store.
  void relocate(Range part);

  void fetch(BufferId id, Range slices, std::span<std::byte> destination);
  void store(BufferId id, Range slices, std::span<const std::byte> source);

  /// Quick, whatever the size of the buffers.
  [[nodiscard]] bool guards_are_intact();
  /// Describes the first change to a guard zone or a read-only buffer; nothing if there is none.
  [[nodiscard]] std::optional<std::string> find_trespass();

 private:
  struct Slot {
    Bytes guard;
    std::unique_ptr<Memory> memory;
    /// Between the margins.
    std::size_t capacity = 0;
  };

  /// Puts each slot where swaps have put its memory, and changes the part.
  void change_part(Range part);
  /// The present part's slices, and some to grow by.
  [[nodiscard]] std::int64_t slices_to_allocate() const;
  /// The slot must have no memory.
  void allocate(BufferId id);
  /// Gives a slot more room, and carries so many of its bytes over.
  void enlarge(BufferId id, std::size_t from, std::size_t to, std::size_t bytes);
  void shift(Memory& memory, std::size_t from, std::size_t to, std::size_t bytes);
  void guard(BufferId id);
  void store_initial(BufferId id, Range slices);
  [[nodiscard]] std::size_t offset_of(BufferId id, std::int64_t slice) const;

  /// The largest part that the device has room for, and the largest that would fit twice.
  std::int64_t m_most_slices;
  std::int64_t m_most_slices_twice;
  /// From calloc, so that pages which the workload does not fill cost nothing.
  std::vector<std::unique_ptr<void, void (*)(void*)>> m_pages;
  std::vector<HostBuffer> m_initial;
  std::vector<Slot> m_slots;
  /// What `shift` goes through.
  std::unique_ptr<Memory> m_bounce;
};

}  // namespace portune::worker::splitting
