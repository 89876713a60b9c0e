#pragma once

// Which of several definitions of one name an existing game keeps.

#include "frontend/project/definitions.h"

namespace bsm::games {

class Knowledge;
struct Mod;
struct Name;

/// Moves a prefix such as `REPLACE:` from the declaration's name to its `prefix`, where the game reads one.
void takePrefix(Declaration& declaration, const FileRules& rules);

/// Given all of its declarations as `parts`, in load order, moves those that lose to `overridden`.
void applyOverrides(Definition& definition, const FileRules& rules);

/// Stands for the files whose top-level blocks may take the place of this one's.
Name rivalsOf(const ProjectFile& file, const Knowledge& knowledge);

/// Visits each name that a reported file defines at its top level, in any folder, with all that defines it.
void forEachReportedDefinition(const Mod& mod, llvm::function_ref<void(const Definition&)> visit);

/// Those of the reported definitions that stand more than once, or have a prefix. It serves one list of
/// files, and after an edit reads only the folder that the edit is in.
class Contests {
public:
  void update(const Mod& mod);
  void forEach(const Mod& mod, llvm::function_ref<void(const Definition&)> visit) const;

private:
  struct Rivals {
    std::vector<const ProjectFile*> files;
    /// The latest of theirs.
    uint64_t revision = 0;
    std::vector<Definition> contested;
    /// What those point to.
    std::forward_list<Declaration> declarations;
  };

  std::vector<Rivals> folders_;
};

} // namespace bsm::games
