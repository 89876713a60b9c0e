#include "runtime/wasm/host/sandbox.h"

#include "runtime/wasm/host/instance.h"
#include "runtime/wasm/meter.h"
#include "support/format.h"
#include "support/parallel.h"

namespace bsm::wasm {
namespace {

/// The counted depth ends a call long before the engine's own limit, and that leaves room for the host.
constexpr size_t kEngineStackBytes = kStackBytes * 3 / 2;
constexpr unsigned kThreadStackBytes = kStackBytes * 2;
/// Clearing this much between calls is cheaper than faulting its pages in again.
constexpr size_t kResidentBytes = 2 << 20;
/// Each instance that may exist at once reserves addresses for all the memory that it may have.
constexpr size_t kMaxInstances = 256;

thread_local bool hasLargeStack = false;

wasm_engine_t* newEngine(uint64_t memoryBytes, uint32_t instances) {
  const Owned<wasmtime_pooling_allocation_config_t, wasmtime_pooling_allocation_config_delete> pool(
      wasmtime_pooling_allocation_config_new());
  wasmtime_pooling_allocation_config_total_core_instances_set(pool.get(), instances);
  wasmtime_pooling_allocation_config_total_memories_set(pool.get(), instances);
  wasmtime_pooling_allocation_config_total_tables_set(pool.get(), instances * kMaxTables);
  wasmtime_pooling_allocation_config_total_stacks_set(pool.get(), 0);
  wasmtime_pooling_allocation_config_max_memory_size_set(pool.get(), memoryBytes);
  wasmtime_pooling_allocation_config_max_tables_per_module_set(pool.get(), kMaxTables);
  wasmtime_pooling_allocation_config_table_elements_set(pool.get(), kMaxTableElements);
  wasmtime_pooling_allocation_config_linear_memory_keep_resident_set(pool.get(), kResidentBytes);
  wasmtime_pooling_allocation_config_table_keep_resident_set(pool.get(), kResidentBytes);

  wasm_config_t* config = wasm_config_new();
  wasmtime_pooling_allocation_strategy_set(config, pool.get());
  wasmtime_config_cranelift_nan_canonicalization_set(config, true);
  // Signal handlers belong to the game engine and its crash reporter, so compiled code checks its own bounds.
  wasmtime_config_signals_based_traps_set(config, false);
  wasmtime_config_memory_reservation_set(config, std::max(memoryBytes, kPageBytes));
  wasmtime_config_memory_guard_size_set(config, kPageBytes);
  wasmtime_config_memory_may_move_set(config, false);
  wasmtime_config_max_wasm_stack_set(config, kEngineStackBytes);
  wasmtime_config_async_stack_size_set(config, kThreadStackBytes);
  return wasm_engine_new_with_config(config);
}

} // namespace

struct Sandbox::State {
  struct Compiled {
    /// Null if the module starts with more memory than the limit.
    Owned<wasmtime_instance_pre_t, wasmtime_instance_pre_delete> linked;
    uint64_t initialBytes;
  };

  Limits limits;
  size_t threads;
  Owned<wasm_engine_t, wasm_engine_delete> engine;
  Owned<wasmtime_linker_t, wasmtime_linker_delete> linker;
  std::vector<Compiled> modules;

  uint64_t memoryBytes() const { return limits.modMemoryMb << 20; }
};

Sandbox::Sandbox(const Limits& limits, size_t modules, unsigned threads)
    : state_(std::make_unique<State>(limits, std::min<size_t>(threads, kMaxInstances))) {
  // An instance's memory is reset fastest for the module that last used it.
  state_->engine.reset(newEngine(state_->memoryBytes(), std::min(state_->threads * modules, kMaxInstances)));
  state_->linker.reset(wasmtime_linker_new(state_->engine.get()));
  defineImports(state_->linker.get());
}

Sandbox::~Sandbox() = default;

void Sandbox::add(std::string_view binary, const std::vector<std::string_view>& entries) {
  Module module = Module::fromBinary(binary);
  for (const std::string_view entry : entries)
    module.requireEntry(entry);
  State::Compiled& compiled = state_->modules.emplace_back(nullptr, module.initialPages() * kPageBytes);
  if (compiled.initialBytes > state_->memoryBytes())
    return;

  const std::string metered =
      meter(std::move(module), state_->limits.modFuel, state_->memoryBytes() / kPageBytes);
  wasmtime_module_t* code = nullptr;
  require(wasmtime_module_new(state_->engine.get(), reinterpret_cast<const uint8_t*>(metered.data()),
                              metered.size(), &code));
  const Owned<wasmtime_module_t, wasmtime_module_delete> owned(code);
  wasmtime_instance_pre_t* linked = nullptr;
  require(wasmtime_linker_instantiate_pre(state_->linker.get(), code, &linked));
  compiled.linked.reset(linked);
}

void Sandbox::run(size_t count, llvm::function_ref<void(size_t)> task) const {
  if (count == 1 && hasLargeStack)
    return task(0);
  forEachOnNewStacks(count, state_->threads, kThreadStackBytes, [&](size_t index) {
    hasLargeStack = true;
    task(index);
  });
}

Outcome Sandbox::call(size_t module, std::string_view entry, Requests& requests) const {
  const State::Compiled& compiled = state_->modules[module];
  if (!compiled.linked)
    return {Outcome::Kind::OutOfMemory, formatted("starts with {} KB of memory, more than the limit of {} MB",
                                                  compiled.initialBytes >> 10, state_->limits.modMemoryMb)};
  return callInNewInstance(state_->engine.get(), compiled.linked.get(), entry, state_->limits, requests);
}

} // namespace bsm::wasm
