#pragma once

// Where a word is written in a mod's file, whatever it may mean there.

#include "frontend/project/project.h"

namespace bsm::ide {

struct Spelling {
  enum class Stands : uint8_t {
    InKey,
    InValue,
    /// In quoted script, or between `[` and `]`: it names something, but the place does not say what.
    InCode,
    /// A plain value of a .gui file.
    InInterface,
    /// `$key$` in a text.
    AsText,
    /// After `@`.
    AsConstant,
  };
  SourceRange range;
  Stands stands;
  /// With all the letters, digits and `_` round it, and then with the `.` and `-` too.
  llvm::StringRef identifier;
  llvm::StringRef dotted;
  /// What leads to it, with its `:`; empty if nothing does.
  llvm::StringRef prefix;
  const SyntaxNode* node;
};

/// Whether `word` stands in `text` with no letter, digit or `_` beside it.
bool hasWholeWord(llvm::StringRef text, llvm::StringRef word);

/// Nothing in a comment, prose, a file's path or a parameter's name.
std::optional<Spelling> spellingAt(const ProjectFile& file, const SyntaxTree& tree, SourceRange range);

/// Visits each place that has `word`, also as a piece of a longer one.
void forEachSpelling(const ProjectFile& file, const SyntaxTree& tree, llvm::StringRef word,
                     llvm::function_ref<void(const Spelling&)> visit, bool inAnyCase = false);

} // namespace bsm::ide
