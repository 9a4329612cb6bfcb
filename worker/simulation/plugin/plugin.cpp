// The library that Oclgrind loads, and tells of every instruction and access.
#include <cstring>
#include <map>
#include <string_view>

#include "worker/simulation/plugin/batches.hpp"
#include "worker/simulation/plugin/oclgrind_api.hpp"

extern "C" {
portune::worker::Exchange portune_exchange;
}

namespace portune::worker {
namespace {

using oclgrind::TypedValue;
using oclgrind::WorkGroup;
using oclgrind::WorkItem;

AddressSpace space_of(const oclgrind::Memory* memory) {
  return static_cast<AddressSpace>(memory->getAddressSpace());
}

template <class T>
T read(const TypedValue& value) {
  T number{};
  std::memcpy(&number, value.data, sizeof number);
  return number;
}

/// What the work-item function would have answered in the whole grid.
std::size_t answer(Query query, std::size_t given, const WorkItem& item, const llvm::Value* call) {
  const auto& [first_group, all_groups, group_size] = portune_exchange.window;
  if (query == Query::global_linear_id) {
    std::size_t id = 0;
    for (const std::size_t axis : {2U, 1U, 0U}) {
      id = (id * all_groups[axis] + first_group[axis]) * group_size[axis] +
           item.getGlobalID().along[axis];
    }
    return id;
  }
  const auto axis = read<std::uint32_t>(item.getOperand(LLVMGetOperand(call, 0)));
  if (axis >= all_groups.size()) {
    return given;
  }
  switch (query) {
    case Query::global_id:
      return given + first_group[axis] * group_size[axis];
    case Query::global_size:
      return all_groups[axis] * group_size[axis];
    case Query::group_id:
      return given + first_group[axis];
    default:
      return all_groups[axis];
  }
}

class CountingPlugin final : public oclgrind::Plugin {
 public:
  using Plugin::Plugin;

  [[nodiscard]] bool isThreadSafe() const override { return false; }

  void instructionExecuted(const WorkItem* item, const llvm::Instruction* instruction,
                           const TypedValue& result) override {
    // An instruction is a value, as LLVM's C interface takes it.
    const auto* value = reinterpret_cast<const llvm::Value*>(instruction);
    const Query query = m_batches.add(item, value, m_accesses).query;
    m_accesses.clear();
    if (query != Query::none) {
      const std::size_t number = answer(query, read<std::size_t>(result), *item, value);
      std::memcpy(result.data, &number, sizeof number);
    }
    if (--portune_exchange.steps_left < 0) {
      throw oclgrind::FatalError("no step is left", __FILE__, __LINE__);
    }
  }

  void workGroupComplete(const WorkGroup* /*group*/) override { m_batches.end_group(); }

  void kernelEnd(const oclgrind::KernelInvocation* /*launch*/) override {
    m_accesses.clear();
    const auto [x, y, z] = portune_exchange.window.all_groups;
    m_batches.end_launch(static_cast<double>(x * y * z));
  }

  void memoryAllocated(const oclgrind::Memory* memory, Address address, std::size_t bytes,
                       unsigned long /*flags*/, Data /*data*/) override {
    if (space_of(memory) == AddressSpace::global) {
      // A program's own variables have no margins.
      const std::size_t margins = portune_exchange.margin_bytes;
      m_traffic.add_buffer(address, bytes > margins ? bytes - margins : bytes);
    }
  }

  void memoryLoad(const oclgrind::Memory* memory, const WorkItem* /*item*/, Address address,
                  std::size_t bytes) override {
    m_accesses.push_back({0, space_of(memory), MemoryAccess::Kind::load, address, bytes});
  }

  void memoryStore(const oclgrind::Memory* memory, const WorkItem* /*item*/, Address address,
                   std::size_t bytes, Data /*data*/) override {
    m_accesses.push_back({0, space_of(memory), MemoryAccess::Kind::store, address, bytes});
  }

  void memoryAtomicLoad(const oclgrind::Memory* memory, const WorkItem* /*item*/,
                        oclgrind::AtomicOp /*operation*/, Address address,
                        std::size_t bytes) override {
    m_accesses.push_back({0, space_of(memory), MemoryAccess::Kind::atomic, address, bytes});
  }

  void memoryLoad(const oclgrind::Memory* memory, const WorkGroup* /*group*/, Address address,
                  std::size_t bytes) override {
    m_traffic.add_copied({0, space_of(memory), MemoryAccess::Kind::load, address, bytes});
  }

  void memoryStore(const oclgrind::Memory* memory, const WorkGroup* /*group*/, Address address,
                   std::size_t bytes, Data /*data*/) override {
    m_traffic.add_copied({0, space_of(memory), MemoryAccess::Kind::store, address, bytes});
  }

  void log(oclgrind::MessageType type, const char* message) override {
    if (type != oclgrind::ERROR) {
      return;
    }
    std::string_view text = message;
    const bool is_fatal = text.starts_with("OCLGRIND FATAL ERROR");
    // The first line of a fatal error only names a place in Oclgrind's source.
    text.remove_prefix(is_fatal ? text.find('\n') + 1 : 0);
    std::string& first = is_fatal ? portune_exchange.failure : portune_exchange.complaint;
    if (first.empty()) {
      first = text.substr(0, text.find('\n'));
    }
  }

 private:
  Traffic m_traffic{portune_exchange.tally, portune_exchange.uses};
  Batches m_batches{portune_exchange.tally, m_traffic};
  /// Those of the instruction that is being executed.
  std::vector<MemoryAccess> m_accesses;
};

/// Inlining a function with `restrict` parameters would leave a marker that Oclgrind cannot run.
void configure_compiler() {
  constexpr std::array words = {"portune", "-use-noalias-intrinsic-during-inlining=false"};
  llvm::LLVMParseCommandLineOptions(words.size(), words.data(), "");
}

std::map<const oclgrind::Context*, CountingPlugin> counters;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): Oclgrind looks for these
extern "C" bool initializePlugins(oclgrind::Context* context) {
  if (counters.empty()) {
    configure_compiler();
  }
  context->registerPlugin(&counters.try_emplace(context, context).first->second);
  return true;
}

extern "C" void releasePlugins(oclgrind::Context* context) {
  context->unregisterPlugin(&counters.at(context));
  counters.erase(context);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace portune::worker
