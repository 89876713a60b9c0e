// Stands in for host.cpp in a runtime without Wasmtime.

#include "runtime/wasm/host/host.h"
#include "support/failure.h"

namespace bsm::wasm {

std::unique_ptr<Host> makeHost(GameState& state, Interpreter&, const GameOptions&) {
  throw Failure("the mod `{}` needs wasm, but this runtime was built without Wasmtime",
                state.bundle.packages[state.bundle.modules.front().package].name);
}

} // namespace bsm::wasm
