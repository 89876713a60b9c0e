#pragma once

// What is at a place in a file, by its text and its tree alone.

#include "frontend/source/sources.h"
#include "frontend/symbols.h"
#include "frontend/syntax/tree.h"

#include <llvm/ADT/StringRef.h>

#include <span>

namespace bsm::ide {

/// Whether it is an existing game's localisation, which is no script.
inline bool holdsTexts(llvm::StringRef path) { return path.ends_with_insensitive(".yml"); }

/// What has been typed of a word.
struct Cursor {
  uint32_t wordBegin = 0;
  uint32_t offset = 0;
  bool inWord = false;
  bool followsOperator = false;
};

/// Nothing in a comment or a string.
std::optional<Cursor> cursorAt(const SyntaxTree& tree, uint32_t offset);

/// In a localisation file, there is one only in the key after a `$` that opens it.
std::optional<Cursor> cursorInTexts(const SyntaxTree& tree, uint32_t offset);

/// The innermost block that holds `offset`, which may be the whole file.
const SyntaxNode& blockRound(const SyntaxTree& tree, uint32_t offset);

/// The last entry that starts at or before `offset`.
const SyntaxNode& nodeAt(const SyntaxTree& tree, uint32_t offset);

/// The key or value at or just before `offset`, unless that is a block.
std::optional<SourceRange> wordAt(const SyntaxTree& tree, uint32_t offset);

/// Those of `sorted` that start in [begin, end).
std::span<const Occurrence> within(std::span<const Occurrence> sorted, uint32_t begin, uint32_t end);

/// Adds each `@name` of a file. Constants are put in before a word is given a meaning, so nothing else does.
void addConstants(const SyntaxTree& tree, const std::string& path, std::vector<Occurrence>& found);

/// The comment lines right above a declaration that starts its line, or else the one beside it.
std::string commentOn(const SourceFile& source, SourceRange name);

/// Whether the letters of `typed` stand in `name` in order, in any case.
bool resembles(llvm::StringRef name, llvm::StringRef typed);

} // namespace bsm::ide
