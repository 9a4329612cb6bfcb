// What a launch's loads and stores ask of memory: one by one, by the batch and by the group.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include "worker/simulation/exchange.hpp"
#include "worker/simulation/plugin/meaning.hpp"

namespace portune::worker {

struct MemoryAccess {
  enum class Kind : std::uint8_t { load, store, atomic };

  /// How often its work-item had executed the instruction before. Those of a batch that agree in
  /// this, their space, their kind and their piece happen together.
  std::uint32_t turn = 0;
  AddressSpace space = AddressSpace::global;
  Kind kind = Kind::load;
  std::size_t address = 0;
  std::size_t bytes = 0;
  /// Of an access that is too wide to be made at once.
  std::uint32_t piece = 0;
};

class Traffic {
 public:
  Traffic(Tally& tally, BufferUses& uses) : m_tally(tally), m_uses(uses) {}

  /// Notes a buffer of global memory.
  void add_buffer(std::size_t address, std::size_t bytes) { m_buffer_bytes[address] = bytes; }

  /// `accesses` are all that a batch has made by one instruction. `wait` names the loads that
  /// are waited for together with it, if it is one.
  void add_instruction(std::span<const MemoryAccess> accesses, const llvm::Value* wait);
  /// At a barrier or the end.
  void end_batch();
  /// When all batches have got there.
  void end_stage();
  /// One element of an asynchronous copy, which the group makes as a whole.
  void add_copied(const MemoryAccess& access);
  void end_group();
  /// `share` is how much of the grid was launched.
  void end_launch(double share);

 private:
  using Wait = std::pair<const llvm::Value*, std::uint32_t>;

  void count(const MemoryAccess& access);
  void add_together(std::span<const MemoryAccess> accesses, const llvm::Value* wait);
  void add_global(std::span<const MemoryAccess> accesses, const llvm::Value* wait);
  void visit(std::size_t line, MemoryAccess::Kind kind);
  void touch(std::size_t sector, MemoryAccess::Kind kind);

  Tally& m_tally;
  BufferUses& m_uses;
  std::map<std::size_t, std::size_t> m_buffer_bytes;
  std::vector<MemoryAccess> m_pieces;
  /// The sectors that the batch has loaded; and that its group has, before and since the barrier.
  std::unordered_set<std::size_t> m_loaded;
  std::unordered_set<std::size_t> m_loaded_before;
  std::unordered_set<std::size_t> m_loaded_since;
  /// The waits, with their turns, that brought the batch sectors which its group lacked.
  std::set<Wait> m_misses;
  /// The lines in which each wait found sectors that were new to the batch.
  std::set<std::pair<Wait, std::size_t>> m_fetches;
  /// The group's, each with whether it is written in the lowest bit.
  std::unordered_set<std::size_t> m_sectors;
  std::unordered_set<std::size_t> m_lines;
};

}  // namespace portune::worker
