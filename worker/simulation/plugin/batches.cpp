#include "worker/simulation/plugin/batches.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace portune::worker {
namespace {

using Spans = std::array<Meaning::Share, 4>;

/// Were all of it done by one batch.
Spans spans_in(const Tally& tally) {
  using enum Count;
  return {{{span_instructions, tally[batch_instructions]},
           {span_passes, tally[batch_global_lines] + tally[batch_local_passes]},
           {span_near_waits,
            tally[batch_load_waits] + tally[batch_local_waits] + tally[batch_barriers]},
           {span_miss_waits, tally[batch_miss_waits]}}};
}

}  // namespace

const Meaning& Batches::add(const void* item, const llvm::Value* instruction,
                            std::span<const MemoryAccess> accesses) {
  if (item != m_item) {
    turn_to(item);
  }
  const auto [entry, is_new] = m_instructions.try_emplace(instruction);
  Instruction& known = entry->second;
  if (is_new) {
    known = learn(instruction);
  }
  if (known.executions++ == 0) {
    m_executed.push_back(&known);
  }
  if (std::exchange(known.stretch, m_stretch) != m_stretch) {
    known.turns = 0;
  }
  for (MemoryAccess access : accesses) {
    access.turn = known.turns;
    if (known.meaning.reads_constant && access.space == AddressSpace::global &&
        access.kind == MemoryAccess::Kind::load) {
      access.space = AddressSpace::constant;
    }
    known.accesses.push_back(access);
  }
  known.most_turns = std::max(known.most_turns, ++known.turns);
  return known.meaning;
}

void Batches::end_group() {
  end_batch();
  m_tally[Count::work_groups] += m_positions.empty() ? 0 : 1;
  m_tally[Count::work_items] += static_cast<double>(m_positions.size());
  end_stage();
  m_positions.clear();
  m_item = nullptr;
  m_traffic.end_group();
}

void Batches::end_launch(double all_groups) {
  // The last group may have been abandoned, and the next launch may be of another program.
  end_group();
  m_instructions.clear();
  m_global_waits = m_local_waits = {};
  m_traffic.end_launch(m_tally[Count::work_groups] / all_groups);
}

Batches::Instruction Batches::learn(const llvm::Value* instruction) {
  Instruction learnt{.meaning = meaning_of(instruction)};
  const WaitRole role = learnt.meaning.role;
  // Tuned kernels say `restrict`, which lets a compiler move global loads past stores.
  learnt.wait =
      m_global_waits.add(instruction, role == WaitRole::global_load, role == WaitRole::barrier);
  if (learnt.wait == instruction) {
    learnt.meaning.per_batch.push_back({Count::batch_load_waits, 1});
  }
  if (m_local_waits.add(instruction, role == WaitRole::local_load,
                        role == WaitRole::barrier || role == WaitRole::local_store) ==
      instruction) {
    learnt.meaning.per_batch.push_back({Count::batch_local_waits, 1});
  }
  return learnt;
}

void Batches::turn_to(const void* item) {
  const std::size_t position = m_positions.try_emplace(item, m_positions.size()).first->second;
  const bool has_passed_barrier = position <= m_position;
  if (has_passed_barrier ||
      position / notional::batch_items != m_position / notional::batch_items) {
    end_batch();
  }
  if (has_passed_barrier) {
    end_stage();
  }
  m_item = item;
  m_position = position;
  ++m_stretch;
}

void Batches::end_batch() {
  const Spans before = spans_in(m_tally);
  for (Instruction* instruction : m_executed) {
    for (const auto& [count, amount] : instruction->meaning.per_item) {
      m_tally[count] += amount * static_cast<double>(instruction->executions);
    }
    for (const auto& [count, amount] : instruction->meaning.per_batch) {
      m_tally[count] += amount * instruction->most_turns;
    }
    m_traffic.add_instruction(instruction->accesses, instruction->wait);
    instruction->accesses.clear();
    instruction->executions = instruction->most_turns = 0;
  }
  m_executed.clear();
  m_traffic.end_batch();

  const Spans after = spans_in(m_tally);
  for (std::size_t i = 0; i < after.size(); ++i) {
    double& longest = m_longest[after[i].count];
    longest = std::max(longest, after[i].amount - before[i].amount);
  }
}

void Batches::end_stage() {
  m_tally.add(std::exchange(m_longest, {}), 1);
  m_traffic.end_stage();
}

}  // namespace portune::worker
