// Lines up work-items that Oclgrind runs one after another, as a GPU would run them in batches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "worker/simulation/plugin/traffic.hpp"
#include "worker/simulation/plugin/waits.hpp"

namespace portune::worker {

/// Oclgrind takes a group's work-items in order, each as far as the next barrier. Within such a
/// stretch, the n-th executions of an instruction by a batch's items are taken to coincide.
class Batches {
 public:
  Batches(Tally& tally, Traffic& traffic) : m_tally(tally), m_traffic(traffic) {}

  /// Notes that `item` has executed `instruction`, and thereby made `accesses`.
  const Meaning& add(const void* item, const llvm::Value* instruction,
                     std::span<const MemoryAccess> accesses);
  void end_group();
  /// `all_groups` are those of the grid that the launch is a part of.
  void end_launch(double all_groups);

 private:
  struct Instruction {
    Meaning meaning;
    /// For a global load, the first of those that are waited for together with it.
    const llvm::Value* wait = nullptr;
    /// The stretch that executed it last, and how often that did.
    std::uint64_t stretch = 0;
    std::uint32_t turns = 0;
    // Of the batch so far.
    std::uint32_t most_turns = 0;
    std::uint64_t executions = 0;
    std::vector<MemoryAccess> accesses;
  };

  [[nodiscard]] Instruction learn(const llvm::Value* instruction);
  void turn_to(const void* item);
  void end_batch();
  /// At a barrier or the end.
  void end_stage();

  Tally& m_tally;
  Traffic& m_traffic;
  std::unordered_map<const llvm::Value*, Instruction> m_instructions;
  /// Those that the batch has executed.
  std::vector<Instruction*> m_executed;
  /// Each item's position in its group.
  std::unordered_map<const void*, std::size_t> m_positions;
  Waits m_global_waits;
  Waits m_local_waits;
  /// The longest spans of any batch since the last barrier.
  Tally m_longest;
  const void* m_item = nullptr;
  std::size_t m_position = 0;
  std::uint64_t m_stretch = 0;
};

}  // namespace portune::worker
