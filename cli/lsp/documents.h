#pragma once

#include "cli/lsp/positions.h"
#include "cli/lsp/protocol.h"
#include "frontend/source/sources.h"

#include <map>

namespace bsm::lsp {

/// A file that is open in the editor.
struct Document {
  /// As the editor spells it.
  std::string uri;
  int64_t version = 0;
  std::string text;

  /// Applies one item of `contentChanges`.
  void change(const Json& edit);
};

/// By pathOfDocument().
using Documents = std::map<std::string, Document>;

/// The absolute path that a URI names. One that names no file of this machine stands for itself.
std::string pathOfDocument(const Json& uri);
bool isLocalPath(const std::string& path);

void to_json(Json& json, Position position);
void from_json(const Json& json, Position& position);

/// Turns source ranges into the protocol's, and back. It lasts no longer than one version of the sources.
class Locator {
public:
  Locator(const Documents& documents, const Sources& sources) : documents_(documents), sources_(sources) {}

  std::string uri(FileId file) const;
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

} // namespace bsm::lsp
