#pragma once

#include "runtime/vm/interpreter.h"

namespace bsm::wasm {

/// Runs the entry points that are exports of wasm mods. The export of a stopped mod does nothing.
class Host {
public:
  virtual ~Host() = default;

  /// Calls a hook, command or timer on a live row, and applies what it asked for. `position` is as for
  /// Interpreter::select(). Gives what counts toward `day_work`.
  virtual uint64_t run(EntryId entry, Slot row, std::span<const SavedValue> saved, uint64_t position) = 0;
  /// Calls a system for each portion, applies its writes, and appends its moves to `queues`. False if the day
  /// passed `day_steps` before the last portion.
  virtual bool runSystem(EntryId entry, std::vector<MoveQueue>& queues) = 0;
  /// Runs `work` on a thread that is fit for wasm, which spares each run() inside it from starting one.
  virtual void onOwnThread(llvm::function_ref<void()> work) = 0;
};

/// Compiles the modules of a bundle that has some. Errors and costs go where the interpreter's do. Throws
/// Failure if a module is not valid, or if this runtime was linked without Wasmtime.
std::unique_ptr<Host> makeHost(GameState& state, Interpreter& interpreter, const GameOptions& options);

} // namespace bsm::wasm
