#pragma once

#include "frontend/model/model.h"
#include "frontend/read/entry_reader.h"

namespace bsm {

/// What one entry of a table's `fields` says.
struct FieldDeclaration {
  Type type;
  std::optional<Type> key;
  std::optional<int64_t> initial;
  bool isWrittenByEngine = false;
};

/// Reads `name = type` or `name = { type = ... }`. Nothing if its type or key is at fault.
std::optional<FieldDeclaration> readFieldDeclaration(EntryReader& in, const Model& model, const Item& item);

} // namespace bsm
