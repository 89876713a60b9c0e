#pragma once

#include "runtime/bundle/bundle.h"
#include "runtime/world/world.h"

#include <llvm/ADT/DenseMap.h>

/// A handler that keeps no register for its caller needs no prologue.
#if __has_attribute(preserve_none)
#define BSM_HANDLER __attribute__((preserve_none))
#else
#define BSM_HANDLER
#endif

namespace bsm {

class Interpreter;

/// An instruction, with what the interpreter would otherwise look up each time.
struct Operation : Instruction {
  using Handler = const Operation*(BSM_HANDLER*)(const Operation* operation, int64_t* registers,
                                                 Interpreter& vm);

  /// Runs it, and perhaps some that follow.
  Handler handler = nullptr;
  /// What x or y names.
  union {
    const Column* column = nullptr;
    const Operation* target;
    /// For SayValue, that of its register.
    const Type* type;
  };
};

/// A bundle's code tied to one world.
struct Linkage {
  struct Frame {
    /// The registers at the start of a call.
    std::vector<int64_t> registers;
    /// Those that hold no constant.
    std::vector<Register> variables;
    /// How deep its scans nest.
    uint32_t scans = 0;
  };

  Linkage(const Bundle& bundle, const World& world, Operation::Handler (*handlerFor)(const Operation*));
  Linkage(Linkage&&) = delete;
  /// Constants that name rows hold their slots, so this must follow any change of slots.
  void findRows(const Bundle& bundle, const World& world);

  /// As in Bundle::code.
  std::vector<Operation> code;
  /// For each scan, by position, the first few columns that it uses on its members.
  llvm::DenseMap<uint32_t, llvm::SmallVector<const Column*, 4>> memberColumns;
  IdVector<ConstantId, int64_t> constants;
  IdVector<FunctionId, Frame> frames;

private:
  void fillFrames(const Bundle& bundle);

  std::vector<ConstantId> rowConstants_;
};

} // namespace bsm
