#include "cli/lsp/documents.h"

#include "cli/uri.h"
#include "support/files.h"
#include "support/platform.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace bsm::lsp {

void Document::lookForMark(const std::string& path) {
  isSavedWithMark = false;
  if (llvm::sys::fs::is_regular_file(path))
    if (const auto start = llvm::MemoryBuffer::getFileSlice(path, kByteOrderMark.size(), /*Offset=*/0))
      isSavedWithMark = (*start)->getBuffer().starts_with(kByteOrderMark);
}

void Document::change(const Json& edit) {
  const auto& inserted = edit.at("text").get_ref<const std::string&>();
  const Json& range = optionalAt(edit, "/range");
  if (range.is_null()) {
    text = inserted;
    return;
  }
  const LineMap lines(text);
  const Positions positions(text, lines, /*fromEditor=*/true);
  const uint32_t start = positions.offsetOf(range.at("start"));
  const uint32_t end = positions.offsetOf(range.at("end"));
  text.replace(std::min(start, end), std::max(start, end) - std::min(start, end), inserted);
}

std::string pathOfDocument(const Json& uri) {
  const std::optional<std::string> path = pathOfUri(uri.get_ref<const std::string&>());
  return path && isLocalPath(*path) ? spelledAsOnDisk(absolutePath(*path)) : path.value_or(uri);
}

bool isLocalPath(const std::string& path) { return llvm::sys::path::is_absolute(path); }

bool isAtOrBeneath(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

void to_json(Json& json, Position position) {
  json = {{"line", position.line}, {"character", position.character}};
}

void from_json(const Json& json, Position& position) {
  const auto count = [&](const char* key) {
    if (!json.at(key).is_number_unsigned())
      throw RequestError(ErrorCode::InvalidParams, std::string(key) + " must be a whole number, 0 or more");
    return static_cast<uint32_t>(std::min<uint64_t>(json.at(key).get<uint64_t>(), UINT32_MAX));
  };
  position = {count("line"), count("character")};
}

} // namespace bsm::lsp
