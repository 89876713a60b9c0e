#pragma once

#include "frontend/project/project.h"

#include <forward_list>

namespace bsm {

/// A definition as one file gives it: all that can be known without reading its body.
struct Declaration {
  Content content;
  llvm::StringRef name;
  SourceRange nameRange;
  FileId file;
  /// The entry whose value is the body. For an Include, the file's root.
  const SyntaxNode* node = nullptr;
  /// As written: the table of `scope = ...`, or an existing game's type of event.
  llvm::StringRef scope;
  bool hasParameters = false;
  /// Only its own file can name it.
  bool local = false;
  /// A condition, formula or effect that a tool runs by itself, on a row of `scope`.
  bool probe = false;
  /// The actions named in `on`; for a polled block, its category.
  llvm::SmallVector<llvm::StringRef, 0> related;
  /// For a polled block: what the profile says of it, and the definition that it stands in. If an
  /// inline script puts the block in, `node` is that definition too.
  const Profile::PolledBlock* block = nullptr;
  const SyntaxNode* owner = nullptr;
  /// The file that declares it. That is not `file` if an inline script makes it.
  const ProjectFile* origin = nullptr;
  /// What that inline script was given, sorted by name.
  const std::vector<Argument>* arguments = nullptr;
  /// In an existing game: `REPLACE` or the like.
  const FileRules::Prefix* prefix = nullptr;

  /// What its body is read with, when a call gives these.
  std::vector<Argument> argumentsWith(const std::vector<Argument>& given) const;
};

struct FileDeclarations {
  std::vector<Declaration> declarations;
  Diagnostics diagnostics;
  /// Holds the names that are not in the file's text.
  std::forward_list<std::string> madeNames;
  std::forward_list<std::vector<Argument>> madeArguments;
};

/// The first entry of `block` with this key, in any letter case, or null.
const SyntaxNode* findEntry(const SyntaxTree& tree, const SyntaxNode& block, llvm::StringRef key);

} // namespace bsm
