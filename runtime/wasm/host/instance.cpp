#include "runtime/wasm/host/instance.h"

#include "runtime/wasm/host/requests.h"
#include "runtime/wasm/meter.h"
#include "runtime/wasm/signature.h"
#include "support/failure.h"

namespace bsm::wasm {
namespace {

using Trap = Owned<wasm_trap_t, wasm_trap_delete>;

std::string_view describe(wasmtime_trap_code_t code) {
  switch (code) {
  case WASMTIME_TRAP_CODE_MEMORY_OUT_OF_BOUNDS: return "used an address outside its memory";
  case WASMTIME_TRAP_CODE_TABLE_OUT_OF_BOUNDS: return "used an index outside its table";
  case WASMTIME_TRAP_CODE_INDIRECT_CALL_TO_NULL: return "called a null function";
  case WASMTIME_TRAP_CODE_BAD_SIGNATURE: return "called a function of the wrong type";
  case WASMTIME_TRAP_CODE_INTEGER_OVERFLOW: return "overflowed an integer";
  case WASMTIME_TRAP_CODE_INTEGER_DIVISION_BY_ZERO: return "divided by zero";
  case WASMTIME_TRAP_CODE_BAD_CONVERSION_TO_INTEGER: return "converted a NaN to an integer";
  case WASMTIME_TRAP_CODE_UNREACHABLE_CODE_REACHED: return "reached `unreachable`";
  // Any other trap, a native stack overflow among them, would differ between machines.
  default: throw Failure("the wasm engine failed with trap {}", code);
  }
}

class Instance {
public:
  Instance(wasm_engine_t* engine, const Limits& limits, Requests& requests)
      : limits_(limits), requests_(requests), store_(wasmtime_store_new(engine, this, nullptr)),
        context_(wasmtime_store_context(store_.get())) {}

  Outcome call(const wasmtime_instance_pre_t* module, std::string_view entry) {
    Trap trap = attempt([&](wasm_trap_t** out) {
      return wasmtime_instance_pre_instantiate(module, context_, &instance_, out);
    });
    if (trap)
      return {Outcome::Kind::Trapped, formatted("{} while its segments were loaded", describe(codeOf(trap)))};
    fuel_ = find(kFuelExport)->global;
    memory_ = find(kMemoryExport);
    const auto start = find(kStartExport);
    if (const Trap early = start ? invoke(start->func) : nullptr) {
      Outcome outcome = explain(early);
      outcome.cause += " in the start function";
      return outcome;
    }
    trap = invoke(find(std::string(kExportPrefix).append(entry))->func);
    return trap ? explain(trap) : Outcome{.fuel = fuelUsed()};
  }

  /// Serves one request. No exception may pass through the mod's frames, so one is kept until they are gone.
  template <typename Serve>
  wasm_trap_t* serve(wasmtime_context_t* context, Serve request) noexcept {
    Guest& guest = requests_.guest;
    guest.fuel = valueOf(context, fuel_).i64;
    if (memory_)
      guest.memory = {reinterpret_cast<std::byte*>(wasmtime_memory_data(context, &memory_->memory)),
                      wasmtime_memory_data_size(context, &memory_->memory)};
    try {
      request(requests_);
      const wasmtime_val_t fuel{.kind = WASMTIME_I64, .of = {.i64 = guest.fuel}};
      require(wasmtime_global_set(context, &fuel_, &fuel));
    } catch (...) {
      exception_ = std::current_exception();
    }
    const bool goesOn = !exception_ && guest.fuel >= 0 && !requests_.halted();
    return goesOn ? nullptr : wasmtime_trap_new_code(WASMTIME_TRAP_CODE_INTERRUPT);
  }

private:
  static wasmtime_valunion_t valueOf(wasmtime_context_t* context, const wasmtime_global_t& global) {
    wasmtime_val_t value;
    wasmtime_global_get(context, &global, &value);
    return value.of;
  }

  static wasmtime_trap_code_t codeOf(const Trap& trap) {
    wasmtime_trap_code_t code = 0;
    if (!wasmtime_trap_code(trap.get(), &code))
      throw Failure("the wasm engine failed");
    return code;
  }

  template <typename Step>
  Trap attempt(Step step) {
    wasm_trap_t* trap = nullptr;
    require(step(&trap));
    Trap owned(trap);
    if (exception_)
      std::rethrow_exception(exception_);
    return owned;
  }

  Trap invoke(const wasmtime_func_t& function) {
    wasmtime_val_raw_t none;
    return attempt(
        [&](wasm_trap_t** out) { return wasmtime_func_call_unchecked(context_, &function, &none, 0, out); });
  }

  std::optional<wasmtime_extern_union_t> find(std::string_view name) const {
    wasmtime_extern_t item;
    const bool found = wasmtime_instance_export_get(context_, &instance_, name.data(), name.size(), &item);
    return found ? std::optional(item.of) : std::nullopt;
  }

  uint64_t fuelUsed() const { return limits_.modFuel - std::max<int64_t>(valueOf(context_, fuel_).i64, 0); }

  Outcome explain(const Trap& trap) const {
    using enum Outcome::Kind;
    const auto outcome = [&](Outcome::Kind kind, std::string cause) {
      return Outcome{kind, std::move(cause), fuelUsed()};
    };
    if (valueOf(context_, fuel_).i64 < 0)
      return outcome(OutOfFuel, formatted("needed more fuel than the limit of {}", limits_.modFuel));
    if (requests_.halted())
      return outcome(Returned, "");
    switch (static_cast<Stop>(valueOf(context_, find(kStopExport)->global).i32)) {
    case Stop::Memory:
      return outcome(OutOfMemory,
                     formatted("asked for more memory than the limit of {} MB", limits_.modMemoryMb));
    case Stop::Depth: return outcome(Trapped, "nested its calls too deeply");
    case Stop::Table: return outcome(Trapped, formatted("grew a table past {} elements", kMaxTableElements));
    case Stop::Host: throw Failure("there is not enough memory to run a wasm mod");
    default: return outcome(Trapped, std::string(describe(codeOf(trap))));
    }
  }

  const Limits& limits_;
  Requests& requests_;
  Owned<wasmtime_store_t, wasmtime_store_delete> store_;
  wasmtime_context_t* context_;
  wasmtime_instance_t instance_{};
  wasmtime_global_t fuel_{};
  std::optional<wasmtime_extern_union_t> memory_;
  std::exception_ptr exception_;
};

template <typename T>
auto argument(const wasmtime_val_raw_t& raw) {
  if constexpr (std::is_pointer_v<T>)
    return Address{static_cast<uint32_t>(raw.i32)};
  else if constexpr (std::is_same_v<T, int64_t>)
    return raw.i64;
  else
    return raw.i32;
}

/// Passes the arguments of a function of <bsm/mod.h> on to the method that serves it.
template <auto Method, typename Function>
struct Trampoline;

template <auto Method, typename Result, typename... Parameters>
struct Trampoline<Method, Result(Parameters...)> {
  static wasm_trap_t* call(void*, wasmtime_caller_t* caller, wasmtime_val_raw_t* slots, size_t) {
    wasmtime_context_t* context = wasmtime_caller_context(caller);
    return static_cast<Instance*>(wasmtime_context_get_data(context))
        ->serve(context, [&](Requests& requests) {
          [&]<size_t... I>(std::index_sequence<I...>) {
            // The low half of a raw i64 is the i32.
            slots[0].i64 = (requests.*Method)(argument<Parameters>(slots[I])...);
          }(std::index_sequence_for<Parameters...>{});
        });
  }
};

void define(wasmtime_linker_t* linker, std::string_view name, Signature signature,
            wasmtime_func_unchecked_callback_t callback) {
  const auto types = [](std::string_view letters) {
    wasm_valtype_vec_t list;
    wasm_valtype_vec_new_uninitialized(&list, letters.size());
    for (size_t i = 0; i < letters.size(); ++i)
      list.data[i] = wasm_valtype_new(letters[i] == 'I' ? WASM_I64 : WASM_I32);
    return list;
  };
  wasm_valtype_vec_t parameters = types(signature.parameters);
  wasm_valtype_vec_t results = types({&signature.result, 1});
  const Owned<wasm_functype_t, wasm_functype_delete> type(wasm_functype_new(&parameters, &results));
  constexpr std::string_view kModule = BSM_IMPORT_MODULE;
  require(wasmtime_linker_define_func_unchecked(linker, kModule.data(), kModule.size(), name.data(),
                                                name.size(), type.get(), callback, nullptr, nullptr));
}

} // namespace

void require(wasmtime_error_t* error) {
  if (!error)
    return;
  wasm_name_t text;
  wasmtime_error_message(error, &text);
  const std::string message(text.data, text.size);
  wasm_name_delete(&text);
  wasmtime_error_delete(error);
  throw Failure("the wasm engine failed: {}", message);
}

void defineImports(wasmtime_linker_t* linker) {
#define BSM_WASM_IMPORT(name, method)                                                                        \
  define(linker, #name, SignatureOf<decltype(bsm_##name)>::kValue,                                           \
         Trampoline<&Requests::method, decltype(bsm_##name)>::call);
#include "runtime/wasm/imports.def"
#undef BSM_WASM_IMPORT
}

Outcome callInNewInstance(wasm_engine_t* engine, const wasmtime_instance_pre_t* module,
                          std::string_view entry, const Limits& limits, Requests& requests) {
  return Instance(engine, limits, requests).call(module, entry);
}

} // namespace bsm::wasm
