#include "cli/diagnostics/render.h"

#include "frontend/project/project.h"
#include "support/files.h"
#include "support/format.h"
#include "support/suggest.h"

namespace bsm {
namespace {

/// The current folder's repository comes first, since a file's own may be a submodule of it.
std::string pathInRepository(std::string_view path) {
  for (const std::string& start : {absolutePath("."), std::string(path)})
    if (const std::optional<std::string> root = findAbove(start, {".git"}))
      if (llvm::StringRef relative = path; relative.consume_front(joinPath(*root, "")))
        return relative.str();
  return displayPath(path);
}

} // namespace

std::string_view severityName(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

std::string fullMessage(const Diagnostic& diagnostic) {
  return withSuggestion(diagnostic.message, diagnostic.suggestion);
}

Places Places::inRepository(const Sources& all) {
  Places places(all);
  places.inRepository_ = true;
  return places;
}

std::string Places::path(FileId file) {
  std::string& known = paths_[file];
  if (known.empty())
    known = (inRepository_ ? pathInRepository : displayPath)(sources[file].path);
  return known;
}

std::string Places::label(SourceRange range) {
  const LineColumn at = sources.begin(range);
  return formatted("{}:{}:{}", path(range.file), at.line, at.column);
}

} // namespace bsm
