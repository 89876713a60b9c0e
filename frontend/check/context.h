#pragma once

#include "frontend/check/saved_names.h"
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

  const Profile* profile() const { return project.profile.get(); }
  /// The table that a definition runs on. None if it leaves that to its callers, or names no table.
  TableId scopeOf(const Definition& definition) const;
  /// When an existing game runs an event, action or polled block; null if the profile does not say.
  const Profile::Timing* timingOf(const Definition& definition) const;
  Symbol symbolOf(const Definition& definition) const;
};

} // namespace bsm
