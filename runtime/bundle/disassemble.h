#pragma once

#include "runtime/bundle/verifier.h"

#include <llvm/Support/raw_ostream.h>

namespace bsm {

/// Lists every function, an instruction to a line, with names for indexes and the source line beside it.
void disassemble(const VerifiedBundle& verified, llvm::raw_ostream& out);

} // namespace bsm
