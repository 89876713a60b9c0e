#include "cli/diagnostics/render.h"

#include "support/files.h"
#include "support/format.h"
#include "support/suggest.h"

namespace bsm {

std::string_view severityName(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

std::string fullMessage(const Diagnostic& diagnostic) {
  return withSuggestion(diagnostic.message, diagnostic.suggestion);
}

std::string Places::path(FileId file) {
  std::string& known = paths_[file];
  if (known.empty())
    known = displayPath(sources[file].path);
  return known;
}

std::string Places::label(SourceRange range) {
  const LineColumn at = sources.begin(range);
  return formatted("{}:{}:{}", path(range.file), at.line, at.column);
}

} // namespace bsm
