// What an instruction of Oclgrind's LLVM IR counts as.
#pragma once

#include <cstdint>
#include <vector>

#include "core/counters/counts.hpp"
#include "worker/simulation/plugin/llvm_api.hpp"

namespace portune::worker {

/// With SPIR's numbers.
enum class AddressSpace : std::uint8_t { private_memory, global, constant, local };

/// The work-item functions whose answers depend on the grid.
enum class Query : std::uint8_t {
  none,
  global_id,
  global_linear_id,
  global_size,
  group_id,
  num_groups
};

/// What an instruction is to those that a batch waits for.
enum class WaitRole : std::uint8_t { none, global_load, local_load, local_store, barrier };

struct Meaning {
  struct Share {
    Count count;
    double amount;
  };

  /// Each time that a work-item executes it. Loads and stores are counted as they happen.
  std::vector<Share> per_item;
  /// Each time that any work-items of a batch do.
  std::vector<Share> per_batch;
  Query query = Query::none;
  WaitRole role = WaitRole::none;
  /// Oclgrind keeps constant buffers in global memory, so only the instruction tells them apart.
  bool reads_constant = false;
};

[[nodiscard]] Meaning meaning_of(const llvm::Value* instruction);

}  // namespace portune::worker
