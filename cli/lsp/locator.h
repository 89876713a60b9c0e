#pragma once

#include "cli/lsp/documents.h"
#include "frontend/source/sources.h"
#include "support/diagnostic.h"

namespace bsm::lsp {

/// Turns source ranges into the protocol's, and back. It lasts no longer than one version of the sources.
class Locator {
public:
  Locator(const Documents& documents, const Sources& sources) : documents_(documents), sources_(sources) {}

  std::string uri(FileId file) const;
  /// Whether the editor takes a byte-order mark in the file for part of its text.
  bool countsMark(FileId file) const;
  Positions& positions(FileId file);
  Json range(SourceRange range);
  Json location(SourceRange range) { return {{"uri", uri(range.file)}, {"range", this->range(range)}}; }
  uint32_t offset(FileId file, const Json& position) { return positions(file).offsetOf(position); }
  SourceRange sourceRange(FileId file, const Json& range) {
    return {file, offset(file, range.at("start")), offset(file, range.at("end"))};
  }

private:
  const Documents& documents_;
  const Sources& sources_;
  std::map<FileId, Positions> positions_;
};

Json toJson(const Diagnostic& diagnostic, Locator& locator);

} // namespace bsm::lsp
