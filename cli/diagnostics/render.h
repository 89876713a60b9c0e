#pragma once

#include "frontend/source/sources.h"
#include "support/diagnostic.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/raw_ostream.h>

namespace bsm {

/// As a compiler prints them, in colour if `out` is a terminal.
void renderText(llvm::raw_ostream& out, const Diagnostics& diagnostics, const Sources& sources);
void renderJson(llvm::raw_ostream& out, const Diagnostics& diagnostics, const Sources& sources);
/// SARIF 2.1.0.
void renderSarif(llvm::raw_ostream& out, const Diagnostics& diagnostics, const Sources& sources);
/// Workflow commands, which GitHub Actions shows as annotations.
void renderGithub(llvm::raw_ostream& out, const Diagnostics& diagnostics, const Sources& sources);

/// The documents of a command that could not do its work.
void renderJsonFailure(llvm::raw_ostream& out, std::string_view message);
void renderSarifFailure(llvm::raw_ostream& out, std::string_view message);

/// "error" or "warning".
std::string_view severityName(Severity severity);

/// The message, with its "did you mean".
std::string fullMessage(const Diagnostic& diagnostic);

/// Ranges as users see them. Each file's path is worked out once.
class Places {
public:
  explicit Places(const Sources& all) : sources(all) {}

  /// For a code host, to which a path starts at the root of the git repository, if there is one.
  static Places inRepository(const Sources& all);

  std::string path(FileId file);
  /// `file:line:column`.
  std::string label(SourceRange range);

  const Sources& sources;

private:
  llvm::DenseMap<FileId, std::string> paths_;
  bool inRepository_ = false;
};

} // namespace bsm
