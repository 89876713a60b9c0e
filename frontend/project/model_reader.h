#pragma once

#include "frontend/model/model.h"
#include "frontend/project/definitions.h"

#include <deque>

namespace bsm {

/// Reads the parts of a project that rules are checked against: its schema, setup and modifiers.
struct ModelReader {
  const Project& project;
  const FileStore& store;
  Model& model;
  Diagnostics& diagnostics;
  Inspection* inspecting = nullptr;

  void read(const Definitions& definitions);

  /// A reader for each file of one kind, in load order.
  std::deque<EntryReader> readersOf(Content content) const;
  EntryReader readerOf(FileId file) const;
};

/// Gives the tables whose `rows` the schema states.
llvm::DenseSet<TableId> readSchema(const ModelReader& reader);
void readSetup(const ModelReader& reader);

/// Gives tables the sizes that lint.bsm states, and reports a name that is no table's.
void applyTableSizes(const Project& project, Model& model, Diagnostics& diagnostics);

} // namespace bsm
