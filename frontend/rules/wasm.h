#pragma once

#include "support/model/schema.h"
#include "support/source_range.h"

namespace bsm {

/// A `wasm = { ... }` block of a mod.bsm, with its names resolved. The back end looks inside the module.
struct WasmBlock {
  struct Export {
    enum class Kind : uint8_t { System, Hook, Command, Timer };
    struct Parameter {
      std::string name;
      Type type;
    };

    Kind kind = Kind::Hook;
    std::string function;
    /// Where `function` is written.
    SourceRange range;
    /// A command's name, or `mod:function`. No other entry of its kind in the mod has it.
    std::string name;
    TableId scope = kWorld;
    uint32_t every = 0;
    uint32_t offset = 0;
    std::vector<FieldId> reads;
    std::vector<FieldId> writes;
    std::vector<Parameter> parameters;
    /// The position of the parameter whose country the sender must control.
    std::optional<uint32_t> control;
    bool observers = false;
  };

  uint32_t package = 0;
  /// As it is written, and where.
  std::string file;
  SourceRange range;
  /// Absolute.
  std::string path;
  /// A .wat file, and not a .wasm.
  bool isText = false;
  std::string bytes;
  std::vector<Export> exports;
};

} // namespace bsm
