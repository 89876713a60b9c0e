#pragma once

#include "frontend/syntax/tree.h"
#include "support/diagnostic.h"

#include <llvm/ADT/StringMap.h>

#include <variant>

namespace bsm {

/// A file's `@name = value` entries. Each holds for the rest of the file.
class Constants {
public:
  /// Why a word has no value. It has no kind if the cause was reported at a constant's definition.
  struct Fault {
    const DiagnosticKind* kind = nullptr;
    std::string message;
    std::string suggestion;
  };
  using Result = std::variant<std::string, Fault>;

  Constants() = default;
  Constants(const SyntaxTree& tree, Diagnostics& diagnostics);

  /// The text that `@name` or `@[ ... ]` stands for at this place in the file.
  Result evaluate(llvm::StringRef word, uint32_t offset) const;
  Result lookUp(llvm::StringRef name, uint32_t offset) const;

private:
  struct Definition {
    uint32_t from;
    std::optional<std::string> text;
  };
  llvm::StringMap<std::vector<Definition>> definitions_;
};

Constants::Fault badNumber(llvm::StringRef literal);

} // namespace bsm
