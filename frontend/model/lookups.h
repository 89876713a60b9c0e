#pragma once

// Reading the name of a part of the model. What gives nothing has reported why.

#include "frontend/model/model.h"
#include "frontend/read/entry_reader.h"
#include "support/suggest.h"

namespace bsm {

TableId readTable(EntryReader& in, const Model& model, const Item& item);
std::optional<Type> readType(EntryReader& in, const Model& model, const Item& item);

/// The field of `table` that `name`, which stands at `range` in `item`, names.
FieldId lookUpField(EntryReader& in, const Model& model, const Item& item, SourceRange range,
                    llvm::StringRef name, TableId table);

/// Reports that a name belongs to the tables in `owners`, and not to `table`.
void reportWrongScope(EntryReader& in, const Model& model, const Item& item, SourceRange range,
                      llvm::StringRef name, llvm::ArrayRef<TableId> owners, TableId table);

/// The tables that have a field or a collection of this name.
llvm::SmallVector<TableId> ownersOf(const Model& model, llvm::StringRef name);

} // namespace bsm
