#pragma once

#include "frontend/language/context.h"

namespace bsm {

/// How much there is to check in one form of a named rule. It comes from the text alone, so a form can be
/// refused before it is read.
class FormSize {
public:
  FormSize(const CheckContext& context, DefinitionId definition);

  /// Its entries or, if that is more, one for each 64 bytes that its words can have with the arguments put
  /// in.
  uint64_t entries(llvm::ArrayRef<Argument> arguments) const;

private:
  uint64_t entries_ = 0;
  uint64_t bytes_ = 0;
  uint64_t parameters_ = 0;
};

} // namespace bsm
