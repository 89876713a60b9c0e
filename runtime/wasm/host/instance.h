#pragma once

#include "runtime/wasm/host/sandbox.h"

#include <wasmtime.h>

namespace bsm::wasm {

template <auto Delete>
struct Deleter {
  void operator()(auto* object) const { Delete(object); }
};

/// Owns an object of Wasmtime's C API.
template <typename T, auto Delete>
using Owned = std::unique_ptr<T, Deleter<Delete>>;

/// Throws Failure if Wasmtime gave an error.
void require(wasmtime_error_t* error);

/// Defines the functions of <bsm/mod.h>, which pass each request on to the Requests of the running call.
void defineImports(wasmtime_linker_t* linker);

/// Makes an instance of a metered module, runs its start function and then the export, and discards it.
Outcome callInNewInstance(wasm_engine_t* engine, const wasmtime_instance_pre_t* module,
                          std::string_view entry, const Limits& limits, Requests& requests);

} // namespace bsm::wasm
