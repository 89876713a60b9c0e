#include "analysis/mistakes/mistake.h"

namespace bsm::games {

Finding& Report::addMessage(SourceRange range, std::string message) {
  range = authorsRange(range, message);
  if (!range.file)
    return dropped_;
  Finding& finding = findings_.emplace_back(Finding{{rule, range, std::move(message)}});
  if (statement)
    finding.diagnostic.definition = topOf(*statement).key;
  return finding;
}

/// A word that an argument made is the fault of whoever gave the argument. The rest of a scripted rule has
/// been checked where it stands, so there it gives nothing.
SourceRange Report::authorsRange(SourceRange range, std::string& message) const {
  if (!statement || !range.file)
    return range;
  llvm::StringRef written = text(range);
  if (expansion) {
    message += formatted(" (in `{}`)", mod.definitions[expansion->callee].name);
    return expansion->originOf(written);
  }
  for (const Reading* reading = statement->reading; reading->includer; reading = reading->includer) {
    const SyntaxTree& outer = reading->includer->file.tree;
    const SyntaxNode* given = nullptr;
    forEachParameter(written, [&](llvm::StringRef name, bool) {
      given = given ? given : findEntry(outer, *reading->includedAt, name);
    });
    if (!given)
      break;
    range = outer.valueRange(*given);
    written = text(range);
  }
  return range;
}

} // namespace bsm::games
