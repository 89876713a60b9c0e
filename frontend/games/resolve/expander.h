#pragma once

#include "frontend/games/knowledge/name.h"
#include "frontend/project/project.h"

#include <deque>

namespace bsm::games {

/// The text that any file of a game can put in by its name.
struct SharedText {
  SharedText() = default;
  SharedText(const Project& project, const FileStore& store);

  static bool comesFrom(const ProjectFile& file, const Profile& profile);
  /// Adds what one file shares.
  void add(const ProjectFile& file, const ParsedFile& parsed, const Profile& profile);

  /// The keys that put a script in: `inline_script`.
  std::vector<std::string> includeWords;
  NameMap<const ParsedFile*> scripts;
  /// With their `@`.
  NameMap<llvm::StringRef> constants;
};

/// A file as it is read with one set of arguments.
struct Reading {
  Reading(const ParsedFile& parsed, Diagnostics& unused) : file(parsed), reader(parsed.reader(unused)) {}

  const ParsedFile& file;
  EntryReader reader;
  std::vector<Argument> arguments;
  /// For an inline script: the entry that put it in, and what that was read by.
  const SyntaxNode* includedAt = nullptr;
  Reading* includer = nullptr;
  /// It is no inline script, and the text that it reads has no `$`.
  bool isPlain = false;
};

/// An Item that knows its file. A word that still holds a `$PARAMETER$` is unresolved.
struct Entry : Item {
  Reading* reading = nullptr;

  const SyntaxTree& tree() const { return reading->file.tree; }
  SourceRange keyRange() const { return tree().keyRange(*node); }
  SourceRange valueRange() const { return tree().valueRange(*node); }
  SourceRange wholeRange() const { return tree().wholeRange(*node); }
};

using Entries = llvm::SmallVector<Entry, 8>;

/// Reads a game's script with arguments, constants and inline scripts put in. It reports nothing. Entries
/// last as long as it does, or until clear().
class Expander {
public:
  explicit Expander(const SharedText& shared) : shared_(shared) {}

  /// A node of a file, such as its root. With no `arguments`, parameters are left standing, and every
  /// optional part is put in.
  Entry read(const ParsedFile& file, const SyntaxNode& node,
             const std::vector<Argument>* arguments = nullptr);
  /// An entry that names an inline script gives way to that script's entries. It stays only if there is no
  /// such script, if the script includes itself, or if the file has grown a hundredfold.
  Entries children(const Entry& block);
  void clear();

  /// Sorted by name, each once.
  static std::vector<Argument> argumentsOf(llvm::ArrayRef<Entry> given);

private:
  void append(Reading& reading, const SyntaxNode& block, Entries& entries);
  void appendExpanded(Reading& reading, const SyntaxNode& node, Entries& entries);
  bool isIncludeWord(llvm::StringRef key) const;
  Entry finish(const Item& item, Reading& reading) const;
  bool include(const Entry& entry, Entries& entries);

  const SharedText& shared_;
  std::deque<Reading> readings_;
  Diagnostics unused_;
  size_t nodesLeft_ = 0;
};

} // namespace bsm::games
