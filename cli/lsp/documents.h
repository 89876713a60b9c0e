#pragma once

#include "cli/lsp/positions.h"
#include "cli/lsp/protocol.h"
#include "support/text.h"

#include <map>

namespace bsm::lsp {

/// A file that is open in the editor.
struct Document {
  /// As the editor spells it.
  std::string uri;
  int64_t version = 0;
  std::string text;
  /// The file has a byte-order mark on disk. Most editors leave it out of the text, and write it back.
  bool isSavedWithMark = false;

  void lookForMark(const std::string& path);
  bool hidesMark() const { return isSavedWithMark && !text.starts_with(kByteOrderMark); }
  /// As it would be saved.
  std::string bytes() const { return hidesMark() ? std::string(kByteOrderMark) + text : text; }
  /// Applies one item of `contentChanges`.
  void change(const Json& edit);
};

/// By pathOfDocument().
using Documents = std::map<std::string, Document>;

/// The absolute path that a URI names. One that names no file of this machine stands for itself.
std::string pathOfDocument(const Json& uri);
bool isLocalPath(const std::string& path);
/// By spelling alone: no link is followed.
bool isAtOrBeneath(std::string_view path, std::string_view folder);

void to_json(Json& json, Position position);
void from_json(const Json& json, Position& position);

} // namespace bsm::lsp
