#pragma once

#include "frontend/games/resolve/meanings.h"

namespace bsm::games {

/// The files that are learnt from, and what they define for one another.
struct Lessons {
  struct File {
    const ProjectFile* file;
    const ParsedFile* parsed;
  };
  std::vector<File> scripts;
  std::vector<File> texts;
  const Project* project = nullptr;
  SharedText shared;
  Callees callees;
};

/// shapes.cpp: the keys of every place, and the role of every block.
void learnShapes(const Lessons& lessons, Knowledge& knowledge);

/// words.cpp: the identifiers, syllables and patterns of the game. It touches nothing that shapes need.
void learnWords(const Lessons& lessons, Knowledge& knowledge);

/// What the files do at the places that are now known.
struct Evidence {
  struct Words {
    uint32_t numbers = 0;
    uint32_t flags = 0;
    uint32_t paths = 0;
    uint32_t uses = 0;
    NameMap<llvm::StringRef> different;
  };
  struct Defined {
    Name name;
    FileId file;
    Key* by;
  };
  llvm::DenseMap<const Values*, Words> words;
  std::vector<Defined> defined;
  /// For a definition's block, how often each statement stands in the scope that it starts with.
  llvm::DenseMap<std::pair<Key*, const Key*>, uint32_t> demands;
  /// The scopes that a statement stands in though the logs say that it cannot.
  llvm::DenseMap<Key*, Scopes> undocumentedScopes;

  /// Holds the words that stand in no file.
  std::deque<llvm::BumpPtrAllocator> madeWords;
};

/// evidence.cpp
Evidence gatherEvidence(const Lessons& lessons, const Knowledge& knowledge);

/// start_scopes.cpp: the scope that each block of a definition starts with.
void learnScopes(const Evidence& evidence, Knowledge& knowledge);

/// names.cpp: which keys define names, which name them, and which texts a name implies.
void learnNames(const Lessons& lessons, const Evidence& evidence, Knowledge& knowledge);

} // namespace bsm::games
