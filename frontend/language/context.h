#pragma once

#include "frontend/language/saved_names.h"
#include "frontend/model/model.h"
#include "frontend/project/definitions.h"

namespace bsm {

/// All that a rule is checked against.
struct CheckContext {
  const Project& project;
  const FileStore& store;
  const Definitions& definitions;
  Model& model;
  SavedNames& saved;
  Program& program;
  Inspection* inspecting = nullptr;

  /// The table that a definition runs on. None if it leaves that to its callers, or names no table.
  TableId scopeOf(const Definition& definition) const;
  Symbol symbolOf(const Definition& definition) const;
};

} // namespace bsm
