#pragma once

// What was learnt from a game's files, as bytes. It is laid over what the profile and the logs say, and names
// their words, scopes and shapes, so it still holds when a later version has another profile.

#include "frontend/games/knowledge/knowledge.h"
#include "frontend/project/names_file.h"

namespace bsm::games {

/// What is known of a file other than `files` is left out.
NamesSection storeKnowledge(const Knowledge& knowledge, llvm::ArrayRef<FileId> files);

/// `files` are those that were stored, with none for one that is not loaded. Throws Failure.
std::unique_ptr<Knowledge> restoreKnowledge(const NamesSection& section, const Profile& profile,
                                            llvm::ArrayRef<FileId> files);

/// Lets the knowledge stand in for a localisation file.
void addTextKeys(const SyntaxTree& texts, Knowledge& knowledge);

} // namespace bsm::games
