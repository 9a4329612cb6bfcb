#include "worker/simulation/plugin/meaning.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>
#include <string_view>

namespace portune::worker {
namespace {

using llvm::Opcode;
using llvm::TypeKind;
using Instruction = const llvm::Value*;
using Names = std::initializer_list<std::string_view>;

/// A scalar or a vector.
struct ValueShape {
  TypeKind element = TypeKind::none;
  double lanes = 1;

  [[nodiscard]] bool is_real() const {
    return element == TypeKind::fp16 || element == TypeKind::fp32 || element == TypeKind::fp64;
  }
};

ValueShape shape_of(const llvm::Value* value) {
  const llvm::Type* type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) != TypeKind::vector) {
    return {LLVMGetTypeKind(type)};
  }
  return {LLVMGetTypeKind(LLVMGetElementType(type)), static_cast<double>(LLVMGetVectorSize(type))};
}

std::vector<const llvm::Value*> operands_of(Instruction instruction) {
  std::vector<const llvm::Value*> operands(
      static_cast<std::size_t>(LLVMGetNumOperands(instruction)));
  for (unsigned i = 0; i < operands.size(); ++i) {
    operands[i] = LLVMGetOperand(instruction, i);
  }
  return operands;
}

bool points_into(Instruction instruction, AddressSpace space) {
  return std::ranges::any_of(operands_of(instruction), [&](const llvm::Value* operand) {
    const llvm::Type* type = LLVMTypeOf(operand);
    return LLVMGetTypeKind(type) == TypeKind::pointer &&
           LLVMGetPointerAddressSpace(type) == static_cast<unsigned>(space);
  });
}

/// "fma" for "_Z3fmafff" and "llvm.fma.f32". Empty unless it calls a built-in function.
std::string_view built_in_called_by(Instruction instruction) {
  if (LLVMGetInstructionOpcode(instruction) != Opcode::call) {
    return {};
  }
  const llvm::Value* callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
  if (callee == nullptr || LLVMIsDeclaration(callee) == 0) {
    return {};
  }
  std::size_t length = 0;
  const char* text = LLVMGetValueName2(callee, &length);
  std::string_view name(text, length);
  if (name.starts_with("_Z")) {
    return {std::from_chars(name.begin() + 2, name.end(), length).ptr, length};
  }
  name.remove_prefix(name.find('.') + 1);
  return name.substr(0, name.find('.'));
}

bool is_any(std::string_view name, Names names) { return std::ranges::count(names, name) > 0; }

bool starts_with_any(std::string_view name, Names starts) {
  return std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); });
}

WaitRole role_of_access(Instruction access) {
  const bool loads = LLVMGetInstructionOpcode(access) == Opcode::load ||
                     starts_with_any(built_in_called_by(access), {"vload", "read_image"});
  if (points_into(access, AddressSpace::local)) {
    return loads ? WaitRole::local_load : WaitRole::local_store;
  }
  return loads && points_into(access, AddressSpace::global) ? WaitRole::global_load
                                                            : WaitRole::none;
}

Meaning issued(double times) { return {.per_batch = {{Count::batch_instructions, times}}}; }

enum class Pace : std::uint8_t { quick, slow };

/// A GPU takes a vector's lanes one at a time.
Meaning operation(Count kind, ValueShape shape, double per_lane = 1, Pace pace = Pace::quick) {
  Meaning meaning = issued(shape.lanes);
  meaning.per_item = {{kind, per_lane * shape.lanes}};
  if (shape.element == TypeKind::fp64) {
    meaning.per_batch.push_back({Count::batch_fp64_instructions, shape.lanes});
  }
  if (pace == Pace::slow) {
    meaning.per_batch.push_back({Count::batch_slow_instructions, shape.lanes});
  }
  return meaning;
}

Meaning arithmetic(ValueShape shape, double per_lane = 1, Pace pace = Pace::quick) {
  const Count real =
      shape.element == TypeKind::fp64 ? Count::fp64_operations : Count::fp32_operations;
  return operation(shape.is_real() ? real : Count::integer_operations, shape, per_lane, pace);
}

Meaning memory_access(Instruction instruction) {
  Meaning meaning = issued(1);
  meaning.reads_constant = points_into(instruction, AddressSpace::constant);
  meaning.role = role_of_access(instruction);
  return meaning;
}

Meaning work_item_function(std::string_view name) {
  // In the order of Query.
  constexpr std::array<std::string_view, 6> names = {"",
                                                     "get_global_id",
                                                     "get_global_linear_id",
                                                     "get_global_size",
                                                     "get_group_id",
                                                     "get_num_groups"};
  Meaning meaning = issued(1);
  if (const auto* found = std::ranges::find(names, name); found != names.end()) {
    meaning.query = static_cast<Query>(found - names.begin());
  }
  return meaning;
}

Meaning computation(std::string_view name, ValueShape result, ValueShape argument) {
  if (name.starts_with("convert_")) {
    return result.is_real() || argument.is_real() ? operation(Count::conversions, result)
                                                  : Meaning();
  }
  if (is_any(name, {"fma", "fmuladd", "mad", "mad24"})) {
    return arithmetic(result, 2);
  }
  if (name == "dot") {
    return arithmetic(argument, 2 - 1 / argument.lanes);
  }
  if (is_any(name, {"select", "bitselect"})) {
    return issued(result.lanes);
  }
  if (!result.is_real()) {
    return argument.is_real() ? operation(Count::comparisons, argument) : arithmetic(result);
  }
  if (is_any(name, {"ceil", "clamp", "copysign", "fabs", "floor", "fmax", "fmin", "max", "maxnum",
                    "min", "minnum", "rint", "round", "sign", "step", "trunc"})) {
    return arithmetic(result);
  }
  return operation(Count::special_functions, result, 1,
                   starts_with_any(name, {"native_", "half_"}) ? Pace::quick : Pace::slow);
}

Meaning function_call(Instruction instruction) {
  const std::string_view name = built_in_called_by(instruction);
  if (is_any(name, {"barrier", "work_group_barrier"})) {
    return {.per_item = {{Count::barriers, 1}},
            .per_batch = {{Count::batch_instructions, 1}, {Count::batch_barriers, 1}},
            .role = WaitRole::barrier};
  }
  if (name.starts_with("get_")) {
    return work_item_function(name);
  }
  if (starts_with_any(name, {"vload", "vstore", "read_image", "atom", "async_", "memcpy", "memmove",
                             "memset"})) {
    return memory_access(instruction);
  }
  // The kernel's own functions would be inlined, and what returns nothing computes nothing.
  const ValueShape result = shape_of(instruction);
  if (name.empty() || result.element == TypeKind::none ||
      is_any(name, {"printf", "shuffle", "shuffle2"})) {
    return {};
  }
  return computation(name, result, shape_of(LLVMGetOperand(instruction, 0)));
}

/// A constant offset is part of the access that uses it.
Meaning address(Instruction instruction) {
  const std::vector<const llvm::Value*> operands = operands_of(instruction);
  return issued(static_cast<double>(
      std::count_if(operands.begin() + 1, operands.end(),
                    [](const llvm::Value* index) { return LLVMIsConstant(index) == 0; })));
}

}  // namespace

Meaning meaning_of(const llvm::Value* instruction) {
  using enum Opcode;
  const ValueShape result = shape_of(instruction);
  switch (LLVMGetInstructionOpcode(instruction)) {
    case add:
    case sub:
    case mul:
    case shl:
    case lshr:
    case ashr:
    case bit_and:
    case bit_or:
    case bit_xor:
    case fadd:
    case fsub:
    case fmul:
      return arithmetic(result);
    case udiv:
    case sdiv:
    case urem:
    case srem:
      // Compilers turn division by a constant into multiplication.
      return arithmetic(
          result, 1,
          LLVMIsConstant(LLVMGetOperand(instruction, 1)) != 0 ? Pace::quick : Pace::slow);
    case fdiv:
    case frem:
      return arithmetic(result, 1, Pace::slow);
    case icmp:
    case fcmp:
      return operation(Count::comparisons, shape_of(LLVMGetOperand(instruction, 0)));
    case fp_to_unsigned:
    case fp_to_signed:
    case unsigned_to_fp:
    case signed_to_fp:
    case fp_truncate:
    case fp_extend:
      return operation(Count::conversions, result);
    case branch:
      return LLVMIsConditional(instruction) != 0 ? operation(Count::conditional_branches, {})
                                                 : Meaning();
    case multiway_branch:
      return operation(Count::conditional_branches, {});
    case select:
      return issued(result.lanes);
    case element_address:
      return address(instruction);
    case load:
    case store:
      return memory_access(instruction);
    case call:
      return function_call(instruction);
  }
  // The rest only rename or move registers.
  return {};
}

}  // namespace portune::worker
