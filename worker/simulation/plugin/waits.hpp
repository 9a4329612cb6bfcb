// Which loads a batch waits for together.
#pragma once

#include <map>
#include <unordered_map>
#include <utility>

#include "worker/simulation/plugin/llvm_api.hpp"

namespace portune::worker {

/// For one address space. A compiler issues the loads of a block together, but for those that
/// something divides or that need each other's values.
class Waits {
 public:
  /// Call it for each instruction when it is first executed. For a load, returns the first of
  /// those that are waited for together with it, which may be itself. Otherwise null.
  const llvm::Value* add(const llvm::Value* instruction, bool loads, bool divides);

 private:
  /// The first instruction of an undivided stretch, and how many of its waits have passed.
  using Moment = std::pair<const llvm::Value*, int>;

  /// When each instruction's value is there.
  std::unordered_map<const llvm::Value*, Moment> m_ready;
  std::map<Moment, const llvm::Value*> m_first_loads;
};

}  // namespace portune::worker
