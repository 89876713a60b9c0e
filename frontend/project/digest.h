#pragma once

#include "frontend/project/project.h"
#include "support/model/mod_set.h"

#include <llvm/Support/BLAKE3.h>

#include <map>

namespace bsm {

class TokenHasher {
public:
  /// No token holds a zero byte, so one can end each.
  void add(std::string_view token);
  void addNumber(int64_t number);
  void add(const SyntaxTree& tree, const SyntaxNode& node);
  Digest finish();

private:
  void addScalar(llvm::StringRef text, SyntaxKind kind);
  void flush();

  llvm::BLAKE3 hasher_;
  std::string pending_;
};

/// Digests what each package defines. Comments, layout, quotes, file names and tests do not count. A sheet
/// has no tree, and counts by the digest of the cells that were read from it.
ContentDigests digestContent(const Project& project, const FileStore& store,
                             const std::map<FileId, Digest>& sheets);

} // namespace bsm
