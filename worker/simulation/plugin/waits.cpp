#include "worker/simulation/plugin/waits.hpp"

#include <algorithm>

namespace portune::worker {

const llvm::Value* Waits::add(const llvm::Value* instruction, bool loads, bool divides) {
  const auto previous = m_ready.find(LLVMGetPreviousInstruction(instruction));
  const llvm::Value* stretch =
      divides || previous == m_ready.end() ? instruction : previous->second.first;
  int waits = 0;
  for (int i = 0; i < LLVMGetNumOperands(instruction); ++i) {
    const auto operand = m_ready.find(LLVMGetOperand(instruction, static_cast<unsigned>(i)));
    if (operand != m_ready.end() && operand->second.first == stretch) {
      waits = std::max(waits, operand->second.second);
    }
  }
  m_ready[instruction] = {stretch, waits + (loads ? 1 : 0)};
  return loads ? m_first_loads.try_emplace({stretch, waits}, instruction).first->second : nullptr;
}

}  // namespace portune::worker
