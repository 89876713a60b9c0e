#include "cli/lsp/locator.h"

#include "cli/diagnostics/render.h"
#include "cli/uri.h"

namespace bsm::lsp {

std::string Locator::uri(FileId file) const {
  const auto open = documents_.find(sources_[file].path);
  return open != documents_.end() ? open->second.uri : uriOfPath(sources_[file].path);
}

bool Locator::countsMark(FileId file) const {
  const auto open = documents_.find(sources_[file].path);
  return open != documents_.end() && !open->second.hidesMark();
}

Positions& Locator::positions(FileId file) {
  if (const auto found = positions_.find(file); found != positions_.end())
    return found->second;
  const SourceFile& source = sources_[file];
  return positions_.try_emplace(file, source.text(), source.lines(), countsMark(file)).first->second;
}

Json Locator::range(SourceRange range) {
  Positions& in = positions(range.file);
  return {{"start", in.at(range.begin)}, {"end", in.at(range.end)}};
}

Json toJson(const Diagnostic& diagnostic, Locator& locator) {
  std::string message = fullMessage(diagnostic);
  Json related = Json::array();
  for (const Note& note : diagnostic.notes) {
    if (note.range.file)
      related.push_back({{"location", locator.location(note.range)}, {"message", note.message}});
    else
      message += "\nhelp: " + note.message;
  }
  return {{"range", locator.range(diagnostic.range)},
          {"severity", diagnostic.severity == Severity::Error ? 1 : 2},
          {"code", diagnostic.kind->name},
          {"source", "bsm"},
          {"message", std::move(message)},
          {"relatedInformation", std::move(related)}};
}

} // namespace bsm::lsp
